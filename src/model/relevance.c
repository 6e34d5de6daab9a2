/*
 * relevance.c
 *		Scores shared words, the rare ones higher, with the stems and stop words of text search.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/namespace.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "tsearch/ts_utils.h"

#include "common/strings.h"
#include "model/relevance.h"

#define TITLE_WEIGHT 3

typedef struct Stems
{
	List *title;
	List *body;
} Stems;

static List *
stems_of(const char *text, Oid configuration)
{
	ParsedText parsed = {.lenwords = 16, .words = palloc(16 * sizeof(ParsedWord))};
	List *stems = NIL;

	if (text == NULL)
		return NIL;
	CHECK_FOR_INTERRUPTS();
	parsetext(configuration, &parsed, pstrdup(text), (int) strlen(text));
	for (int i = 0; i < parsed.curwords; i++)
		stems = strings_append_unique(stems, pnstrdup(parsed.words[i].word, parsed.words[i].len));
	return stems;
}

static int
weight_in(const Stems *stems, const char *stem)
{
	if (strings_contain(stems->title, stem))
		return TITLE_WEIGHT;
	return strings_contain(stems->body, stem) ? 1 : 0;
}

static void
score_stem(List *ranked, const Stems *stems, const char *stem)
{
	int holders = 0;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < list_length(ranked); i++)
		holders += weight_in(&stems[i], stem) > 0;
	if (holders == 0)
		return;
	foreach_ptr (Ranked, entry, ranked)
		entry->score += weight_in(&stems[foreach_current_index(entry)], stem) *
						log1p((double) list_length(ranked) / holders);
}

List *
relevance_add(List *ranked, void *item, const char *title, const char *body)
{
	Ranked *entry = palloc(sizeof(Ranked));

	*entry = (Ranked){.item = item, .title = title, .body = body};
	return lappend(ranked, entry);
}

void
relevance_rank(List *ranked, const char *query)
{
	Oid english =
		get_ts_config_oid(list_make2(makeString("pg_catalog"), makeString("english")), false);
	Stems *stems = palloc(list_length(ranked) * sizeof(Stems));
	List *wanted = stems_of(query, english);

	foreach_ptr (Ranked, entry, ranked)
	{
		stems[foreach_current_index(entry)] =
			(Stems){stems_of(entry->title, english), stems_of(entry->body, english)};
		entry->score = 0;
	}
	foreach_ptr (char, stem, wanted)
		score_stem(ranked, stems, stem);
	relevance_sort(ranked);
}

static int
compare_ranked(const ListCell *first, const ListCell *second)
{
	const Ranked *a = lfirst(first);
	const Ranked *b = lfirst(second);

	if (a->score != b->score)
		return a->score > b->score ? -1 : 1;
	return strcmp(a->title, b->title);
}

void
relevance_sort(List *ranked)
{
	list_sort(ranked, compare_ranked);
}
