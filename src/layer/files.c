/*
 * files.c
 *		Reading a layer from a file or a folder tree on the server, in order of name.
 */
#include "postgres.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/fd.h"

#include "common/attempt.h"
#include "common/strings.h"
#include "layer/file_names.h"
#include "layer/stages.h"

typedef struct Walk
{
	Loader *loader;
	const char *root;
	bool is_dbt_project;
	List *files; /* relative to the root */
	int64 bytes;
	int64 kept_bytes;
} Walk;

bool
file_is_only_kept(const char *name)
{
	return name != NULL && is_source_file(name);
}

static void
convert_to_server(void *argument)
{
	const char **text = argument;

	*text = pg_any_to_server(*text, (int) strlen(*text), PG_UTF8);
}

/* A comment in a script that this database's encoding lacks is no reason to refuse the layer. */
void
files_keep(Loader *loader, const char *text, const char *file)
{
	Doc *row;

	if (text[0] == '\0' || attempt(convert_to_server, &text) != NULL)
		return;
	row = doc_append(loader->sources, doc_object());
	doc_set(row, "position", doc_int(list_length(loader->sources->items)));
	doc_set_string(row, "path", file);
	doc_set_string(row, "body", pstrdup(text));
}

static List *
folder_entries(const char *path)
{
	DIR *folder = AllocateDir(path);
	const struct dirent *entry;
	List *names = NIL;

	while ((entry = ReadDir(folder, path)) != NULL)
	{
		if (!is_passed_over(entry->d_name))
			names = lappend(names, pstrdup(entry->d_name));
	}
	FreeDir(folder);
	return strings_sorted(names);
}

static bool
is_worth_keeping(Walk *walk, const char *name, const struct stat *status)
{
	if (!file_is_only_kept(name) || !S_ISREG(status->st_mode) ||
		walk->kept_bytes + status->st_size > MAX_KEPT_BYTES)
		return false;
	walk->kept_bytes += status->st_size;
	return true;
}

/* Links to files are followed, but not links to folders, which could loop. */
static void
find_files(Walk *walk, const char *prefix, int depth)
{
	if (depth > MAX_FOLDER_DEPTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("\"%s\" has folders more than %d deep", walk->root, MAX_FOLDER_DEPTH),
				errhint("Name the folder that holds the layer's files."));
	foreach_ptr (const char, name, folder_entries(psprintf("%s/%s", walk->root, prefix)))
	{
		struct stat status;

		CHECK_FOR_INTERRUPTS();
		if (lstat(psprintf("%s/%s%s", walk->root, prefix, name), &status) != 0)
			memset(&status, 0, sizeof(status));
		if (S_ISDIR(status.st_mode))
			find_files(walk, psprintf("%s%s/", prefix, name), depth + 1);
		else if (is_layer_file(name, walk->is_dbt_project) || is_worth_keeping(walk, name, &status))
			walk->files = lappend(walk->files, psprintf("%s%s", prefix, name));
	}
}

static struct stat
file_status(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not find \"%s\": %m", path),
				errhint("The path is the server's. metric_load() takes text from the client."));
	return status;
}

static void
read_file(Walk *walk, const char *path, const char *name)
{
	struct stat status = file_status(path);
	FILE *file;
	char *text;
	size_t length;

	if (!S_ISREG(status.st_mode))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a plain file", path));
	walk->bytes += file_is_only_kept(name) ? 0 : status.st_size;
	loader_limit_size(walk->bytes);
	text = palloc0(status.st_size + 1);
	file = AllocateFile(path, PG_BINARY_R);
	length = file ? fread(text, 1, status.st_size, file) : 0;
	if (file == NULL || ferror(file))
		ereport(ERROR, errcode_for_file_access(), errmsg("could not read \"%s\": %m", path));
	FreeFile(file);
	if (file_is_only_kept(name))
		files_keep(walk->loader, text, name);
	else if (pg_verify_mbstr(PG_UTF8, text, (int) length, true))
		yaml_read(walk->loader, text, name);
	else
		loader_problem(walk->loader, &(Doc){.file = name},
					   "This is not UTF-8 text. Save it as UTF-8.");
	pfree(text);
}

void
files_read(Loader *loader, const char *path)
{
	Walk walk = {.loader = loader, .root = path};

	if (!S_ISDIR(file_status(path).st_mode))
	{
		if (file_is_only_kept(path))
			ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
					errmsg("\"%s\" is not a layer's file", path),
					errhint("Name a YAML file, a semantic_manifest.json or a folder."));
		read_file(&walk, path, path);
		return;
	}
	walk.is_dbt_project = access(psprintf("%s/dbt_project.yml", path), F_OK) == 0;
	find_files(&walk, "", 0);
	foreach_ptr (const char, name, walk.files)
		read_file(&walk, psprintf("%s/%s", path, name), name);
}
