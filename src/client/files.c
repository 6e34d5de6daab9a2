/*
 * files.c
 *		Reading the user's files, and joining a layer's into the stream that metric_load() takes.
 */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/client.h"
#include "layer/file_names.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FILE_MARKER "--- # file: "

typedef struct Walk
{
	FILE *stream;
	const char *root;
	bool is_dbt_project;
	int layer_files;
	off_t kept_bytes;
} Walk;

/* The server would refuse the whole stream, without saying which file is at fault. */
static bool
is_utf8(const char *text, size_t length)
{
	char *quoted = PQescapeLiteral(database, text, length); /* checks the encoding as it goes */
	bool is_valid = quoted != NULL && strlen(text) == length;

	PQfreemem(quoted);
	return is_valid;
}

/* Likewise for a character that the database's encoding lacks. Not for use in a transaction. */
static bool
fits_database(const char *text)
{
	PGresult *result;
	bool fits;

	if (strcmp(PQparameterStatus(database, "server_encoding"), "UTF8") == 0)
		return true;
	result = PQexecParams(database, "SELECT $1::text IS NULL", 1, NULL, &text, NULL, NULL, 0);
	fits = PQresultStatus(result) == PGRES_TUPLES_OK || PQstatus(database) != CONNECTION_OK;
	PQclear(result);
	return fits;
}

/* NULL if the file is not UTF-8. */
static char *
read_text(const char *path)
{
	FILE *file = fopen(path, "rb");
	char *text = NULL;
	size_t capacity = 0;
	ssize_t length = file != NULL ? getdelim(&text, &capacity, '\0', file) : -1;
	char *clean = NULL;

	if (file == NULL || ferror(file))
		fail(EXIT_PROBLEM, "could not read \"%s\": %s", path, strerror(errno));
	fclose(file);
	if (length <= 0)
		clean = text_format("%s", "");
	else if (is_utf8(text, length))
		clean = text_format("%s", text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0));
	free(text);
	return clean;
}

char *
files_read(const char *path)
{
	char *text = read_text(path);

	if (text == NULL)
		fail(EXIT_PROBLEM, "\"%s\" is not UTF-8 text; save it as UTF-8", path);
	return text;
}

/* Frees the text. */
static void
append_file(Walk *walk, const char *name, char *text)
{
	fputs(FILE_MARKER, walk->stream);
	for (const char *at = name; *at != '\0'; at++)
		fputc((unsigned char) *at < ' ' ? '?' : *at, walk->stream);
	fprintf(walk->stream, "\n%s\n", text);
	free(text);
}

static void
append_layer_file(Walk *walk, const char *path, const char *name)
{
	char *text = files_read(path);

	if (!fits_database(text))
		fail(EXIT_PROBLEM, "\"%s\" has a character that the database's encoding, %s, lacks", path,
			 PQparameterStatus(database, "server_encoding"));
	append_file(walk, name, text);
	walk->layer_files++;
}

/* One that quotes the stream's own marker would be taken for the start of a layer file. */
static void
append_source_file(Walk *walk, const char *path, const char *name, off_t size)
{
	char *text = walk->kept_bytes + size <= MAX_KEPT_BYTES ? read_text(path) : NULL;

	if (text == NULL || strstr(text, FILE_MARKER) != NULL || !fits_database(text))
	{
		free(text);
		return;
	}
	walk->kept_bytes += size;
	append_file(walk, name, text);
}

static int
is_wanted(const struct dirent *entry)
{
	return !is_passed_over(entry->d_name);
}

/* Links to files are followed, but not links to folders, which could loop. */
static void
append_folder(Walk *walk, const char *folder, int depth)
{
	struct dirent **entries;
	int count;

	if (depth > MAX_FOLDER_DEPTH)
		fail(EXIT_PROBLEM, "\"%s\" is more than %d folders deep", folder, MAX_FOLDER_DEPTH);
	count = scandir(folder, &entries, is_wanted, alphasort);
	if (count < 0)
		fail(EXIT_PROBLEM, "could not read \"%s\": %s", folder, strerror(errno));
	for (int i = 0; i < count; i++)
	{
		char *path = text_format("%s/%s", folder, entries[i]->d_name);
		const char *name = path + strlen(walk->root) + 1;
		struct stat status = {0};

		(void) lstat(path, &status);
		if (S_ISDIR(status.st_mode))
			append_folder(walk, path, depth + 1);
		else if (is_layer_file(entries[i]->d_name, walk->is_dbt_project))
			append_layer_file(walk, path, name);
		else if (is_source_file(name) && S_ISREG(status.st_mode))
			append_source_file(walk, path, name, status.st_size);
		free(path);
		free(entries[i]);
	}
	free(entries);
}

char *
files_read_layer(const char *path)
{
	char *text = NULL;
	size_t length = 0;
	Walk walk = {.stream = open_memstream(&text, &length), .root = path};
	char *project = text_format("%s/dbt_project.yml", path);
	struct stat status;

	if (walk.stream == NULL)
		fail(EXIT_PROBLEM, "out of memory");
	walk.is_dbt_project = stat(project, &status) == 0;
	free(project);
	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		append_folder(&walk, path, 0);
	else
		append_layer_file(&walk, path, path);
	if (fclose(walk.stream) != 0)
		fail(EXIT_PROBLEM, "out of memory");
	if (walk.layer_files == 0)
		fail(EXIT_PROBLEM, "\"%s\" holds no .yml or .yaml file and no semantic_manifest.json",
			 path);
	return text;
}
