/*
 * rows.c
 *		Putting a load's rows in an order that does not depend on how files were split or named.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/jsonb.h"

#include "common/strings.h"
#include "layer/stages.h"

#define MAX_NAME_BYTES 255
#define VERSION_DIGITS 16

typedef struct TableRule
{
	const char *table;
	const char *group;	/* rows sort by this column, and otherwise keep their order; or NULL */
	const char *unique; /* no two rows of a group may share this column; or NULL */
	const char *thing;
} TableRule;

typedef struct SortedRow
{
	Doc *row;
	const char *group;
	const char *key;
	int arrival;
} SortedRow;

static const TableRule rules[] = {{"layer", NULL, NULL, NULL},
								  {"models", "name", "name", "semantic model"},
								  {"entities", "model", "name", "entity"},
								  {"dimensions", "model", "name", "dimension"},
								  {"metrics", "name", "name", "metric"},
								  {"metric_inputs", "metric", NULL, NULL},
								  {"time_spines", "grain", "grain", "time spine of the grain"},
								  {"custom_grains", "name", "name", "custom grain"},
								  {"feeds", "name", "name", "feed"},
								  {"feed_mappings", "model", "model", "feed of the model"},
								  {"terms", NULL, NULL, NULL},
								  {"saved_queries", "name", "name", "saved query"},
								  {"policies", NULL, NULL, NULL},
								  {"golden_questions", NULL, "id", "golden question"},
								  {"sections", "kind", "name", "entry"}};

static int
compare_arrivals(const ListCell *a, const ListCell *b)
{
	const SortedRow *left = lfirst(a);
	const SortedRow *right = lfirst(b);
	int order = strcmp(left->group, right->group);

	return order != 0 ? order : left->arrival - right->arrival;
}

static int
compare_keys(const ListCell *a, const ListCell *b)
{
	int order = strcmp(((SortedRow *) lfirst(a))->key, ((SortedRow *) lfirst(b))->key);

	return order != 0 ? order : compare_arrivals(a, b);
}

static const char *
column_or_blank(const Doc *row, const char *column)
{
	const char *text = column ? doc_get_text(row, column) : NULL;

	return text ? text : "";
}

static List *
without_repeats(Loader *loader, const TableRule *rule, List *rows)
{
	List *kept = NIL;

	list_sort(rows, compare_keys);
	foreach_ptr (SortedRow, next, rows)
	{
		const SortedRow *last = kept ? llast(kept) : NULL;

		if (last != NULL && next->key[0] != '\0' && strcmp(last->key, next->key) == 0 &&
			strcmp(last->group, next->group) == 0)
			loader_repeated(loader, next->row, last->row, rule->thing, next->key);
		else
			kept = lappend(kept, next);
	}
	return kept;
}

static void
arrange_table(Loader *loader, const TableRule *rule, Doc *table)
{
	List *rows = NIL;

	foreach_doc (row, table)
	{
		SortedRow *sorted = palloc(sizeof(SortedRow));

		CHECK_FOR_INTERRUPTS();
		*sorted = (SortedRow){row, column_or_blank(row, rule->group),
							  column_or_blank(row, rule->unique), foreach_current_index(row)};
		if (strlen(sorted->key) > MAX_NAME_BYTES)
			loader_problem(loader, row, "This name is over %d bytes. Shorten it.", MAX_NAME_BYTES);
		rows = lappend(rows, sorted);
	}
	rows = without_repeats(loader, rule, rows);
	list_sort(rows, compare_arrivals);
	table->items = NIL;
	foreach_ptr (SortedRow, sorted, rows)
	{
		doc_set(sorted->row, "position", doc_int(foreach_current_index(sorted)));
		table->items = lappend(table->items, sorted->row);
	}
}

/* jsonb puts keys in one order and numbers in one form. */
static const char *
fingerprint(const Doc *rows)
{
	Jsonb *jsonb = doc_to_jsonb(rows);

	return pnstrdup(string_fingerprint(JsonbToCString(NULL, &jsonb->root, (int) VARSIZE(jsonb))),
					VERSION_DIGITS);
}

void
rows_arrange(Loader *loader)
{
	for (size_t i = 0; i < lengthof(rules); i++)
	{
		Doc *table = doc_get(loader->rows, rules[i].table);

		if (table != NULL)
			arrange_table(loader, &rules[i], table);
	}
	doc_set_string(doc_at(doc_get(loader->rows, "layer"), 0), "version", fingerprint(loader->rows));
}
