/*
 * statement_words.c
 *		Finds the tables, columns and values that a question names.
 *
 * A column answers to its own name, its listed synonyms, and the names of whatever the layer
 * defines as exactly that column. The longest phrase wins.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "guard/statement_words.h"

/* Parts of names that say how a thing is stored and not what it is. */
static const char *const table_prefixes[] = {"dim", "fact", "fct", "stg"};
static const char *const column_suffixes[] = {"id", "key", "local", "utc"};

/* The parts of a request that a statement can be held to. */
static const char *const checkable_keys[] = {"completeness", "end_time",  "filters",	 "group_by",
											 "limit",		 "metrics",	  "null_groups", "order_by",
											 "share",		 "start_time"};

static void
add_mentions(Wording *wording, const char *text, Mention mention)
{
	List *phrase = words_of(text);

	for (int start = 0; start < list_length(wording->words); start++)
	{
		Mention *found;

		if (!words_match(wording->words, start, phrase))
			continue;
		found = palloc(sizeof(Mention));
		*found = mention;
		found->start = start;
		found->length = list_length(phrase);
		found->is_negated =
			start > 0 &&
			(((Word *) list_nth(wording->words, start - 1))->operations & OPERATION_NOT);
		wording->mentions = lappend(wording->mentions, found);
	}
}

static bool
is_unit(const Layer *layer, const char *word)
{
	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric->unit != NULL && pg_strcasecmp(metric->unit, word) == 0)
			return true;
	}
	return false;
}

static const char *
without_suffix(const Layer *layer, const char *name)
{
	const char *end = strrchr(name, '_');

	if (end != NULL && (is_unit(layer, end + 1) ||
						string_index(end + 1, column_suffixes, lengthof(column_suffixes)) >= 0))
		return pnstrdup(name, end - name);
	return name;
}

static bool
totals_column(const Metric *metric, const OpenTable *table, const char *column)
{
	return metric->kind == METRIC_SIMPLE && metric->measure.model == table->listed->model &&
		   metric->measure.time == table->listed->model->default_time &&
		   metric->measure.aggregation == AGG_OF_SUM && metric->measure.non_additive == NULL &&
		   string_equal(listing_bare_column(metric->measure.expr), column);
}

static List *
column_phrases(const Asker *asker, const OpenTable *table, const char *column)
{
	const Model *model = table->listed->model;
	const Entity *entity = listed_entity(table->listed, column);
	List *phrases = doc_strings(doc_get(listed_column(table->listed, column), "synonyms"));

	phrases = strings_append(phrases, column);
	phrases = strings_append(phrases, without_suffix(asker->layer, column));
	if (entity != NULL)
		phrases = list_concat(phrases, naming_phrases(&entity->naming));
	foreach_ptr (Dimension, dimension, model ? model->dimensions : NIL)
	{
		if (string_equal(listing_bare_column(dimension->expr), column))
			phrases = list_concat(phrases, naming_phrases(&dimension->naming));
	}
	foreach_ptr (Metric, metric, asker->layer->metrics)
	{
		if (!totals_column(metric, table, column) || metric->is_private)
			continue;
		phrases = list_concat(phrases, naming_phrases(&metric->naming));
		if (metric->same_as != NULL)
			phrases = list_concat(phrases, naming_phrases(&metric->same_as->naming));
	}
	return phrases;
}

static List *
table_phrases(const ListedTable *table)
{
	const char *name = table->name.name;
	const char *cut = strchr(name, '_');
	List *phrases = strings_append(doc_strings(doc_get(table->entry, "synonyms")), name);

	if (cut != NULL &&
		string_index(pnstrdup(name, cut - name), table_prefixes, lengthof(table_prefixes)) >= 0)
		phrases = strings_append(phrases, cut + 1);
	return table->model ? list_concat(phrases, naming_phrases(&table->model->naming)) : phrases;
}

static void
find_in_table(Wording *wording, const Asker *asker, OpenTable *table)
{
	foreach_ptr (const char, phrase, table_phrases(table->listed))
		add_mentions(wording, phrase, (Mention){.table = table});
	foreach_ptr (OpenColumn, column, table->columns)
	{
		const Doc *values = doc_get(listed_column(table->listed, column->name), "values");

		foreach_ptr (const char, phrase, column_phrases(asker, table, column->name))
			add_mentions(wording, phrase, (Mention){.table = table, .column = column});
		foreach_ptr (const char, value, doc_strings(values))
			add_mentions(wording, value,
						 (Mention){.table = table, .column = column, .value = value});
	}
}

static bool
is_all_settled(const Wording *wording, const Mention *mention)
{
	for (int i = mention->start; i < mention->start + mention->length; i++)
	{
		if (!((Word *) list_nth(wording->words, i))->is_settled)
			return false;
	}
	return true;
}

/* Keeps the longest mentions from left to right, and gives the words that none of them covers. */
static List *
choose_mentions(Wording *wording)
{
	List *chosen = NIL;
	List *uncovered = NIL;

	for (int start = 0; start < list_length(wording->words);)
	{
		int longest = 0;

		foreach_ptr (Mention, mention, wording->mentions)
		{
			if (mention->start == start && !is_all_settled(wording, mention))
				longest = Max(longest, mention->length);
		}
		foreach_ptr (Mention, mention, wording->mentions)
		{
			if (mention->start == start && mention->length == longest)
				chosen = lappend(chosen, mention);
		}
		if (longest == 0)
			uncovered = lappend(uncovered, list_nth(wording->words, start));
		start += Max(longest, 1);
	}
	wording->mentions = chosen;
	return uncovered;
}

static void
account_for(Wording *wording, const Layer *layer, const List *uncovered)
{
	foreach_ptr (Word, word, wording->words)
	{
		if (word->is_settled || !list_member_ptr(uncovered, word))
			word->operations = 0;
		wording->operations |= word->operations;
	}
	foreach_ptr (Word, word, uncovered)
	{
		if (strcmp(word->text, "utc") == 0)
			wording->zone = "UTC";
		else if (word->is_subject && !word->operations && !is_unit(layer, word->text))
			wording->strange = strings_append(wording->strange, word->text);
	}
	foreach_ptr (Mention, mention, wording->mentions)
	{
		bool can_be_met = false;

		foreach_ptr (Mention, other, wording->mentions)
			can_be_met |= other->start == mention->start && other->table != NULL;
		if (!can_be_met)
			wording->strange =
				strings_append_unique(wording->strange, wording_mention_text(wording, mention));
	}
}

static void
want_value(Wording *wording, const List *tables, const StatedValue *stated)
{
	WantedValue *value = palloc0(sizeof(WantedValue));

	value->stated = stated;
	value->values = stated->values;
	value->is_negated = stated->is_negated;
	foreach_ptr (Dimension, dimension, stated->dimensions)
	{
		const char *name = listing_bare_column(dimension->expr);

		foreach_ptr (OpenTable, table, tables)
		{
			if (name != NULL && table->listed->model == dimension->model &&
				table_column(table, name))
				value->columns = lappend(value->columns, table_column(table, name));
		}
	}
	if (value->columns == NIL)
		wording->strange = strings_append(wording->strange, stated->words);
	else
		wording->values = lappend(wording->values, value);
}

/* A metric that no column stands for has a definition, which a model must not guess at. */
static void
find_metrics(Wording *wording, const Layer *layer)
{
	foreach_ptr (Metric, metric, layer->metrics)
	{
		foreach_ptr (const char, phrase, metric->is_private ? NIL : naming_phrases(&metric->naming))
			add_mentions(wording, phrase, (Mention){0});
	}
}

Wording *
wording_read(Asker *asker, const Reading *reading, const List *tables)
{
	Wording *wording = palloc0(sizeof(Wording));

	wording->reading = reading;
	wording->words = words_of_reading(reading);
	wording->thresholds = words_take_thresholds(wording->words);
	if (!doc_to_int(doc_get(reading->placed, "limit"), &wording->limit))
		wording->limit = words_take_limit(wording->words);
	wording->groupings = reading_groupings(reading);
	wording->period = reading->period;
	wording->zone = layer_zone(asker->layer);
	foreach_ptr (OpenTable, table, tables)
		find_in_table(wording, asker, table);
	find_metrics(wording, asker->layer);
	account_for(wording, asker->layer, choose_mentions(wording));
	foreach_ptr (StatedValue, value, reading->values)
		want_value(wording, tables, value);
	if (!reading_filters_are_values(reading))
		wording->strange = strings_append(wording->strange, "filters");
	foreach_doc (part, reading->placed)
	{
		if (string_index(part->key, checkable_keys, lengthof(checkable_keys)) < 0)
			wording->strange = strings_append(wording->strange, part->key);
	}
	return wording;
}

char *
wording_mention_text(const Wording *wording, const Mention *mention)
{
	List *texts = NIL;

	for (int i = mention->start; i < mention->start + mention->length; i++)
		texts = strings_append(texts, ((Word *) list_nth(wording->words, i))->text);
	return strings_join(texts, " ");
}

bool
wording_names(const Wording *wording, const OpenTable *table, const OpenColumn *column)
{
	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention->table == table && mention->column == column && mention->value == NULL)
			return true;
	}
	return false;
}

bool
wording_states(const Wording *wording, const OpenColumn *column, const char *value)
{
	foreach_ptr (WantedValue, wanted, wording->values)
	{
		if (list_member_ptr(wanted->columns, column) && strings_contain(wanted->values, value))
			return true;
	}
	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention->column == column && string_equal(mention->value, value))
			return true;
	}
	return false;
}

bool
wording_follows_by(const Wording *wording, const Mention *mention)
{
	return ((Word *) list_nth(wording->words, mention->start))->follows_by;
}

bool
mention_is_subject(const Mention *mention)
{
	return mention->table != NULL && mention->value == NULL &&
		   (mention->column == NULL || table_column_is_amount(mention->table, mention->column));
}

static OpenColumn *
own_time(const OpenTable *table)
{
	OpenColumn *column = table->listed->time ? table_column(table, table->listed->time) : NULL;

	return column != NULL && type_is_time(column->type) ? column : NULL;
}

List *
wording_time_names(const Wording *wording)
{
	List *named = NIL;
	List *implied = NIL;

	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention->column != NULL && type_is_time(mention->column->type))
			named = strings_append_unique(named, mention->column->name);
		else if (mention_is_subject(mention) && own_time(mention->table) != NULL)
			implied = strings_append_unique(implied, mention->table->listed->time);
	}
	return named != NIL ? named : implied;
}

OpenColumn *
wording_period_column(const Wording *wording, const OpenTable *table)
{
	List *names = wording_time_names(wording);

	return list_length(names) == 1 ? table_column(table, linitial(names)) : NULL;
}

/* Written without "<", which a prompt has to escape. */
static char *
range_sql(const Wording *wording, const OpenColumn *column, const TimeRange *range)
{
	const char *name = quote_identifier(column->name);
	const char *zone =
		column->type == TIMESTAMPTZOID && strcmp(wording->zone, "UTC") == 0 ? " UTC" : "";
	bool has_start = !TIMESTAMP_NOT_FINITE(range->start);
	bool has_end = !TIMESTAMP_NOT_FINITE(range->end);
	List *bounds = NIL;

	if (column->type == DATEOID && has_start && has_end)
		return psprintf("%s BETWEEN '%s' AND '%s'", name, calendar_day_text(range->start),
						calendar_day_text(calendar_last_day(range->end)));
	if (has_start)
		bounds =
			lappend(bounds, psprintf("%s >= '%s%s'", name, calendar_time_text(range->start), zone));
	if (has_end)
		bounds =
			lappend(bounds, psprintf("'%s%s' > %s", calendar_time_text(range->end), zone, name));
	return strings_join(bounds, " AND ");
}

char *
wording_period_sql(const Wording *wording, const OpenColumn *column)
{
	List *ranges = NIL;

	foreach_ptr (TimeRange, range, wording->period)
		ranges = lappend(ranges, range_sql(wording, column, range));
	return list_length(ranges) == 1 ? linitial(ranges)
									: psprintf("(%s)", strings_join(ranges, " OR "));
}

char *
wording_value_sql(const WantedValue *value)
{
	const char *column = quote_identifier(((OpenColumn *) linitial(value->columns))->name);
	List *literals = NIL;

	foreach_ptr (const char, text, value->values)
		literals = lappend(literals, quote_literal_cstr(text));
	if (list_length(literals) == 1)
		return psprintf("%s %s %s", column, value->is_negated ? "!=" : "=",
						(char *) linitial(literals));
	return psprintf("%s %sIN (%s)", column, value->is_negated ? "NOT " : "",
					strings_join(literals, ", "));
}
