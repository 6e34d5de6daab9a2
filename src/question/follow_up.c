/*
 * follow_up.c
 *		Questions that lean on the answer before: a chosen option, or a change to its request.
 */
#include "postgres.h"

#include "question/reader.h"

#define TIME_PREFIX "metric_time__"

/* The request that a reply would change: the one answered or declined, or the first offered. */
const Doc *
follow_up_base(const Doc *previous)
{
	const Doc *options = doc_get(doc_get(previous, "clarify"), "options");
	const Doc *request =
		options != NULL ? doc_get(doc_at(options, 0), "request") : doc_get(previous, "request");

	return doc_is(request, DOC_OBJECT) ? request : NULL;
}

/* A pronoun before any noun that it could stand for. */
static bool
has_pronoun(const Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span_is(span, ROLE(VALUE) | ROLE(FIELD) | ROLE(TERM)))
			return false;
		if (span_says(parse, span, "those|these|its|their|they|them|of that") ||
			(span_says(parse, span, "there") && span_after(parse, span, 0) == NULL &&
			 span_is(span_before(parse, span, 0), ROLE(METRIC))))
			return true;
	}
	return false;
}

/* Whether the words could not stand alone, or say that they do not. */
bool
follow_up_is_signalled(const Parse *parse)
{
	const Span *first = parse->span_count == 0 ? NULL : &parse->spans[0];

	if (span_is(first, ROLE(FILLER)))
		first = span_after(parse, first, ROLE(FILLER));
	if (span_find(parse, ROLE(FOLLOW_UP)) != NULL || span_is(first, ROLE(AND)) ||
		span_says(parse, first, "now|how many were|how much was") || has_pronoun(parse))
		return true;
	return parse->metrics == NIL && span_find(parse, ROLE(LIST)) == NULL;
}

static bool
is_time_name(const char *name)
{
	return strncmp(name, TIME_PREFIX, strlen(TIME_PREFIX)) == 0 &&
		   strstr(name, "day_of_week") == NULL && strstr(name, "extract_") == NULL;
}

/* A name that the new metrics cannot use gives way to the nearest dimension of its own name. */
static const char *
carry_name(const Parse *parse, const char *name)
{
	Layer *layer = parse->asker->layer;
	const char *ending = llast(string_split(name, "__"));

	if (parse->models == NIL || graph_group_route(layer, linitial(parse->models), name) != NULL)
		return name;
	foreach_ptr (Route, route, graph_routes(layer, linitial(parse->models)))
	{
		if (route->dimension != NULL && string_equal(route->dimension->naming.name, ending))
			return route->name;
	}
	return name;
}

static bool
changes_period(const Parse *parse)
{
	return parse->timing.ranges != NIL || parse->timing.is_all_time;
}

/* Whether a new filter is to replace one on another dimension, as "and Porto?" may a hotel. */
static bool
is_displaced(Parse *parse, const Doc *filter, const Doc *change)
{
	const Span *value = span_find(parse, ROLE(VALUE));
	const char *owner = linitial(string_split(filter->key, "__"));

	if (value == NULL || value->condition == NULL || value->condition->is_negated ||
		doc_is(filter, DOC_OBJECT) || doc_get(doc_get(change, "filters"), filter->key) != NULL ||
		span_find(parse, ROLE(ONLY)) != NULL || has_pronoun(parse) ||
		(strcmp(owner, linitial(string_split(value->condition->name, "__"))) != 0 &&
		 !span_says(parse, span_find(parse, ROLE(FOLLOW_UP)), "instead")))
		return false;
	return parse_choose(parse,
						psprintf("Does %s still apply?", strings_prose(doc_strings(filter), "or")),
						list_make2("Yes, keep it", "No, drop it")) == 1;
}

/* A new filter replaces the one on its dimension, except that exclusions add up. */
static Doc *
merge_filters(Parse *parse, const Doc *earlier, const Doc *change)
{
	Doc *filters = doc_object();
	List *grouped = doc_strings(doc_get(change, "group_by"));

	foreach_doc (filter, doc_get(earlier, "filters"))
	{
		const char *name = carry_name(parse, filter->key);

		if (is_time_name(name) ? !changes_period(parse)
							   : (!strings_contain(grouped, name) || doc_is(filter, DOC_OBJECT)) &&
									 !is_displaced(parse, filter, change))
			doc_set(filters, name, doc_copy(filter));
	}
	foreach_doc (filter, doc_get(change, "filters"))
	{
		const Doc *old = doc_get(filters, filter->key);
		const Doc *excluded = doc_get(filter, "not");
		Doc *merged = doc_copy(filter);

		if (excluded != NULL && doc_get(old, "not") != NULL)
			doc_set(merged, "not",
					doc_from_strings(
						list_concat(doc_strings(doc_get(old, "not")), doc_strings(excluded))));
		else if (old != NULL && !doc_is(old, DOC_OBJECT) && !is_time_name(filter->key) &&
				 (excluded != NULL || span_find_shade(parse, ROLE_FOLLOW_UP, SHADE_ADDS) != NULL))
		{
			merged = doc_array();
			foreach_ptr (
				const char, value,
				list_concat(doc_strings(old), excluded != NULL ? NIL : doc_strings(filter)))
			{
				if (!strings_contain(doc_strings(excluded), value))
					doc_append(merged, doc_string(value));
			}
		}
		doc_set(filters, filter->key, merged);
	}
	return filters;
}

/* New groupings replace those of their kind, time or not, unless the words add them. */
static List *
merge_groupings(const Parse *parse, const Doc *earlier, const Doc *change)
{
	List *added = doc_strings(doc_get(change, "group_by"));
	bool adds = span_find_shade(parse, ROLE_FOLLOW_UP, SHADE_ADDS) != NULL;
	bool replaces[2] = {false, false};
	List *names = NIL;

	if (added == NIL && span_find(parse, ROLE(COMBINED)) != NULL)
		return NIL;
	foreach_ptr (const char, name, added)
		replaces[is_time_name(name)] = !adds || is_time_name(name);
	if (added != NIL && parse->ranking.limit > 0)
		return added;
	foreach_ptr (const char, name, doc_strings(doc_get(earlier, "group_by")))
	{
		if (!replaces[is_time_name(name)])
			names = strings_append(names, carry_name(parse, name));
	}
	foreach_ptr (const char, name, added)
		names = strings_append_unique(names, name);
	return names;
}

static void
set_unless_empty(Doc *request, const char *key, const Doc *value)
{
	if (doc_items(value) == NIL)
		doc_remove(request, key);
	else
		doc_set(request, key, value);
}

/* A ranking moves to the new metric, and a threshold, being in the old one's unit, is dropped. */
static void
merge_metrics(const Parse *parse, Doc *request, const Doc *earlier)
{
	List *old = doc_strings(doc_get(earlier, "metrics"));
	List *metrics = doc_strings(doc_get(request, "metrics"));
	const Doc *order = doc_at(doc_get(request, "order_by"), 0);

	if (span_find_shade(parse, ROLE_FOLLOW_UP, SHADE_ADDS) != NULL &&
		span_find(parse, ROLE(METRIC)) != NULL)
	{
		foreach_ptr (const char, name, metrics)
			old = strings_append_unique(old, name);
		doc_set(request, "metrics", doc_from_strings(old));
		return;
	}
	if (strings_equal(old, metrics))
		return;
	if (parse->thresholds == NIL)
		doc_remove(request, "having");
	if (!metric_is_balance(linitial(parse->metrics)) &&
		!metric_is_cumulative(linitial(parse->metrics)))
		doc_remove(request, "closing");
	if (order != NULL && order->text != NULL &&
		strings_contain(old, order->text + (order->text[0] == '-')))
		doc_set(request, "order_by",
				doc_from_strings(list_make1(psprintf("%s%s", order->text[0] == '-' ? "-" : "",
													 (char *) linitial(metrics)))));
}

Doc *
follow_up_merge(Parse *parse, const Doc *earlier, const Doc *change)
{
	Doc *request = doc_copy(earlier);
	List *groupings = merge_groupings(parse, earlier, change);

	if (changes_period(parse))
		doc_remove(request, "completeness");
	if (groupings == NIL || (parse->groupings != NIL && parse->ranking.column == NULL))
	{
		foreach_ptr (const char, key, list_make4("order_by", "limit", "null_groups", "having"))
			doc_remove(request, key);
	}
	foreach_doc (part, change)
		doc_set(request, part->key, part);
	set_unless_empty(request, "filters", merge_filters(parse, earlier, change));
	set_unless_empty(request, "group_by", doc_from_strings(groupings));
	merge_metrics(parse, request, earlier);

	/* One row's share is still of all of them. */
	if (doc_is_true(doc_get(request, "share")) && list_length(groupings) == 1 &&
		doc_get(doc_get(change, "filters"), linitial(groupings)) != NULL)
		doc_set_string(doc_set(request, "share", doc_object()), "of", linitial(groupings));
	return request;
}

/* Why the merged request is not what the words ask for, or NULL. */
const char *
follow_up_objection(const Parse *parse, const Doc *earlier, const Doc *merged)
{
	bool picked_rows = doc_get(earlier, "limit") != NULL || doc_get(earlier, "having") != NULL;
	bool wants_more = span_find(parse, ROLE(COMBINED) | ROLE(EVERYWHERE) | ROLE(ALL) |
										   ROLE(INCLUDING) | ROLE(QUANTITY) | ROLE(FIELD)) != NULL;

	if (picked_rows &&
		(has_pronoun(parse) || span_find(parse, ROLE(COMBINED)) != NULL ||
		 (span_find(parse, ROLE(SORT)) != NULL && span_find(parse, ROLE(EXTREME)) == NULL &&
		  doc_get(earlier, "limit") != NULL)))
		return "That is about the rows that the last answer picked. Name them, and ask in full.";
	if ((wants_more && doc_equal(earlier, merged)) ||
		(changes_period(parse) &&
		 span_says(parse, span_find(parse, ROLE(COMBINED)), "combined|together")))
		return "It is not clear how that changes the last question. Ask it in full.";
	return NULL;
}

/* The one calendar year that a request's period lies in, or 0. */
int
follow_up_year(const Doc *earlier)
{
	foreach_doc (filter, doc_get(earlier, "filters"))
	{
		const char *first = doc_is(filter, DOC_OBJECT) ? doc_get_text(filter, "gte") : filter->text;
		const char *last = doc_is(filter, DOC_OBJECT) ? doc_get_text(filter, "lte") : filter->text;

		if (is_time_name(filter->key) && strstr(filter->key, "fiscal") == NULL && first != NULL &&
			last != NULL && strncmp(first, last, 4) == 0 && strspn(first, "0123456789") == 4)
			return (int) strtol(first, NULL, 10);
	}
	return 0;
}

/* The reply's words, less those that only frame a choice. */
static List *
choosing_tokens(const Sentence *sentence)
{
	List *tokens = NIL;

	for (int i = 0; i < sentence->count; i++)
	{
		Token *token = &sentence->tokens[i];

		if (!english_is_filler(token->word) &&
			!cursor_take(&(Cursor){sentence, i},
						 "option|number|mean|meant|choose|pick|st|nd|rd|th") &&
			!(strcmp(token->word, "one") == 0 && sentence->count > 1 && i > 0 &&
			  strcmp(token[-1].word, "option") != 0))
			tokens = lappend(tokens, token);
	}
	return tokens;
}

static bool
label_has_all(const char *label, const List *tokens)
{
	const Sentence *words = sentence_stem(sentence_split(label == NULL ? "" : label));

	foreach_ptr (Token, token, tokens)
	{
		int i = 0;

		while (i < words->count && strcmp(words->tokens[i].stem, token->stem) != 0)
			i++;
		if (i == words->count)
			return false;
	}
	return true;
}

static int
chosen_position(const Token *token, int count)
{
	if (token->is_number)
		return strlen(token->word) <= 2 ? (int) strtol(token->word, NULL, 10) : 0;
	if (count == 1 &&
		strings_contain(string_split("yes yeah yep y sure correct right", " "), token->word))
		return 1;
	if (strcmp(token->word, "last") == 0 || strcmp(token->word, "latter") == 0)
		return count;
	return strcmp(token->word, "former") == 0
			   ? 1
			   : Max(english_cardinal(token->word), english_ordinal(token->word));
}

/* The request of the option that a reply picks, by its number or its words; or NULL. */
const Doc *
follow_up_chosen_option(const Question *question, const Doc *previous)
{
	List *options = doc_items(doc_get(doc_get(previous, "clarify"), "options"));
	List *tokens = choosing_tokens(question->sentence);
	int position =
		list_length(tokens) == 1 ? chosen_position(linitial(tokens), list_length(options)) : 0;
	List *fitting = NIL;

	if (position >= 1 && position <= list_length(options))
		return doc_get(list_nth(options, position - 1), "request");
	foreach_ptr (Doc, option, tokens == NIL ? NIL : options)
	{
		const char *label = doc_get_text(option, "label");

		if (label != NULL &&
			strcmp(string_lower(label), string_lower(question->sentence->text)) == 0)
			return doc_get(option, "request");
		if (label_has_all(label, tokens))
			fitting = lappend(fitting, option);
	}
	return list_length(fitting) == 1 ? doc_get(linitial(fitting), "request") : NULL;
}
