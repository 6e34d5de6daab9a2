/*
 * loader.c
 *		The problems of a load: collected as they are found, and raised together in file order.
 *
 * With more than anyone would read, the load ends at once, so that junk is refused quickly.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "common/errors.h"
#include "common/strings.h"
#include "layer/loader.h"

#define MAX_PROBLEMS 200
#define MAX_REPORTS 20000 /* with repeats, as aliases make them */
#define MAX_PROBLEM_BYTES 1000
#define NAMES_SUGGESTED 3

typedef struct LoadProblem
{
	const char *file; /* empty if unknown */
	int line;
	const char *text;
} LoadProblem;

static const char *
located(const Doc *where, const char *text)
{
	if (where == NULL || where->line == 0)
		return where && where->file ? psprintf("%s: %s", where->file, text) : text;
	if (where->file == NULL)
		return psprintf("line %d: %s", where->line, text);
	return psprintf("%s:%d: %s", where->file, where->line, text);
}

void
loader_problem(Loader *loader, const Doc *where, const char *format, ...)
{
	LoadProblem *problem;
	bool is_known = false;
	char text[MAX_PROBLEM_BYTES + MAX_MULTIBYTE_CHAR_LEN + 1];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text[pg_mbcliplen(text, (int) strlen(text), MAX_PROBLEM_BYTES)] = '\0';

	problem = palloc(sizeof(LoadProblem));
	problem->file = where && where->file ? where->file : "";
	problem->line = where ? where->line : 0;
	problem->text = located(where, pstrdup(text));
	foreach_ptr (LoadProblem, known, loader->problems)
	{
		is_known = is_known || strcmp(known->text, problem->text) == 0;
	}
	if (!is_known)
		loader->problems = lappend(loader->problems, problem);
	if (list_length(loader->problems) >= MAX_PROBLEMS || ++loader->reports >= MAX_REPORTS)
		loader_raise_problems(loader);
}

void
loader_unknown(Loader *loader, const Doc *where, const char *thing, const char *name,
			   const List *known)
{
	if (strings_contain(loader->dropped, name))
		return;
	if (known == NIL)
		loader_problem(loader, where, "There is no %s \"%s\". Define it first.", thing, name);
	else
		loader_problem(loader, where, "There is no %s \"%s\". Did you mean %s?", thing, name,
					   strings_prose(strings_nearest(known, name, NAMES_SUGGESTED), "or"));
}

void
loader_repeated(Loader *loader, const Doc *where, const Doc *first, const char *thing,
				const char *name)
{
	loader_problem(loader, where, "The %s \"%s\" is also given %sline %d. Rename or remove one.",
				   thing, name, first->file ? psprintf("in %s, ", first->file) : "on ",
				   first->line);
}

/* Leaving something out in silence would be the worst outcome, so this makes sure of a problem. */
void
loader_drop(Loader *loader, const Doc *entry)
{
	if (loader->problems == NIL)
		loader_problem(loader, entry,
					   "This entry has an empty value where it needs one. Fill it in.");
	if (doc_get_text(entry, "name") != NULL)
		loader->dropped = strings_append(loader->dropped, doc_get_text(entry, "name"));
}

void
loader_note(Loader *loader, const Doc *where, const char *text)
{
	if (list_length(loader->notes) < MAX_PROBLEMS)
		loader->notes = strings_append_unique(loader->notes, located(where, text));
}

const Doc *
loader_place(const Doc *row, const char *column)
{
	const Doc *value = doc_get(row, column);

	return value != NULL && value->line > 0 ? value : row;
}

static int
compare_problems(const ListCell *a, const ListCell *b)
{
	const LoadProblem *left = lfirst(a);
	const LoadProblem *right = lfirst(b);

	if (strcmp(left->file, right->file) != 0)
		return strcmp(left->file, right->file);
	if (left->line != right->line)
		return left->line - right->line;
	return strcmp(left->text, right->text);
}

void
loader_raise_problems(Loader *loader)
{
	int count = list_length(loader->problems);
	List *lines = NIL;

	if (count == 0)
		return;
	list_sort(loader->problems, compare_problems);
	foreach_ptr (LoadProblem, problem, loader->problems)
		lines = strings_append(lines, problem->text);
	ereport(ERROR, errcode(ERRCODE_METRIC_INVALID_LAYER),
			errmsg("the layer has %s%d problem%s",
				   count >= MAX_PROBLEMS || loader->reports >= MAX_REPORTS ? "at least " : "",
				   count, count == 1 ? "" : "s"),
			errdetail("%s", strings_join(lines, "\n")),
			errhint("Nothing was changed. Correct the files and load them again."));
}
