/*
 * reading.c
 *		What the rules hand on when they cannot finish: the part that they are sure of, the
 *		words that they could not place, and the decline to give if no other lane does
 *		better.
 */
#include "postgres.h"

#include "question/reader.h"

/* Whether the metric's words are in question themselves, so that other lanes are free to differ. */
static bool
metrics_are_settled(const Findings *findings)
{
	const Parse *parse = findings->best;

	foreach_span (span, parse)
	{
		if (span->role == ROLE_METRIC &&
			(!span->is_placed || span->mention->is_doubtful ||
			 (span->mention->is_partial && span_find(parse, ROLE(UNKNOWN)) != NULL)))
			return false;
	}
	return parse->metrics != NIL && list_length(findings->rivals) == 1;
}

static bool
is_open(const Span *span, bool has_metrics)
{
	const RoleSet needing_metrics =
		ROLE(METRIC) | ROLE(QUANTITY) | ROLE(GLOSS) | ROLE(UNIT) | ROLE(COMPARATOR);

	return !span->is_placed ||
		   (!has_metrics && span_is(span, needing_metrics) && span->keyword.shade != SHADE_COUNT &&
			span->keyword.shade != SHADE_HOW_MUCH);
}

/* Runs of open spans, as they were written. */
static List *
open_phrases(const Parse *parse, bool has_metrics)
{
	List *phrases = NIL;

	foreach_span (span, parse)
	{
		int first = span->first;

		if (!is_open(span, has_metrics) ||
			(span->role == ROLE_BY && span_is(span_after(parse, span, 0), ROLE(UNKNOWN))))
			continue;
		for (Span *next;
			 (next = span_after_in_clause(parse, span, 0)) != NULL && is_open(next, has_metrics);)
			span = next;
		phrases = lappend(phrases, sentence_quote(parse->question->sentence, first, span->end));
	}
	return phrases;
}

static StatedValue *
stated_value(const Parse *parse, const Span *span)
{
	StatedValue *stated = palloc0(sizeof(StatedValue));
	const Condition *condition = span->condition;

	stated->words = span_quote(parse, span);
	stated->is_negated = condition != NULL
							 ? condition->is_negated
							 : span_is(span_before(parse, span, ROLES_LINKING), ROLE(NOT));
	foreach_ptr (Sense, sense, span->senses)
	{
		if (sense->is_hidden || sense->dimension == NULL ||
			(condition != NULL && !strings_contain(condition->values, sense->value)))
			continue;
		stated->dimensions = list_append_unique_ptr(stated->dimensions, sense->dimension);
		stated->values = strings_append_unique(stated->values, sense->value);
	}
	foreach_ptr (Dimension, dimension,
				 span->role == ROLE_TERM && condition != NULL ? parse->asker->layer->dimensions
															  : NIL)
	{
		if (!string_equal(llast(string_split(condition->name, "__")), dimension->naming.name) ||
			condition->values == NIL)
			continue;
		stated->dimensions = lappend(stated->dimensions, dimension);
		stated->values = condition->values;
	}
	return stated;
}

static bool
is_bare(const Parse *parse, const Grouping *grouping)
{
	Role by = grouping->introduced_by;
	bool is_entity = grouping->route != NULL && grouping->route->entity != NULL;

	if (grouping->span->role != ROLE_FIELD || grouping->grain != GRAIN_NONE || by == ROLE_BY ||
		by == ROLE_EACH || by == ROLE_ACROSS || by == ROLE_SPLIT)
		return false;
	return is_entity || (by != ROLE_PER && grouping != parse->ranking.ranked);
}

static StatedGrouping *
stated_grouping(const Parse *parse, const Grouping *grouping, bool has_metrics)
{
	StatedGrouping *stated = palloc0(sizeof(StatedGrouping));

	stated->words = span_quote(parse, grouping->span);
	stated->names = list_copy(grouping->names);
	stated->is_bare = is_bare(parse, grouping);
	foreach_ptr (Sense, sense, has_metrics ? NIL : grouping->span->senses)
	{
		if (sense->dimension != NULL && !sense->is_hidden)
			stated->names = strings_append_unique(stated->names,
												  graph_local_route(sense->dimension, NULL)->name);
	}
	return stated;
}

/* Without settled metrics, only what does not depend on them is sure. */
static Doc *
placed_part(const Parse *parse, bool has_metrics)
{
	Doc *request = write_request(parse);
	Doc *sure = doc_object();

	if (has_metrics)
		return request;
	foreach_ptr (const char, key, list_make3("limit", "compare", "completeness"))
	{
		if (doc_get(request, key) != NULL)
			doc_set(sure, key, doc_get(request, key));
	}
	if (parse->ranking.limit > 0)
		doc_set(sure, "limit", doc_int(parse->ranking.limit));
	if (parse->timing.ranges != NIL)
		write_period(doc_set(sure, "filters", doc_object()), parse->asker, "metric_time",
					 &parse->timing);
	return sure;
}

static List *
stated_values(const Parse *parse)
{
	List *values = NIL;

	foreach_span (span, parse)
	{
		StatedValue *value =
			span_is(span, ROLE(VALUE) | ROLE(TERM)) ? stated_value(parse, span) : NULL;

		if (value != NULL && value->values != NIL &&
			(span->condition != NULL ||
			 (!span->is_placed && ((Sense *) linitial(span->senses))->fit == FIT_WHOLE)))
			values = lappend(values, value);
	}
	return values;
}

static bool
is_subject(const Parse *parse, const Reading *reading, const Span *span)
{
	const RoleSet of_period = ROLE(PERIOD) | ROLE(EXTENT) | ROLE(CALENDAR);
	const RoleSet connecting = ROLE(OR) | ROLE(BY) | ROLE(PER) | ROLE(EACH) | ROLE(ACROSS) |
							   ROLE(SPLIT) | ROLE(SEPARATELY) | ROLE(NOT);

	foreach_ptr (StatedValue, value, reading->values)
	{
		if (span_is(span, ROLE(VALUE) | ROLE(TERM)) &&
			strcmp(value->words, span_quote(parse, span)) == 0)
			return false;
	}
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->span == span)
			return is_bare(parse, grouping);
	}
	if (span->role >= FIRST_KEYWORD_ROLE && span->role < FIRST_BINDING_ROLE)
		return !span->is_placed;
	if (span->role == ROLE_NUMBER && span->number == parse->ranking.limit)
		return !span->is_placed;
	return !span->is_placed || !span_is(span, of_period | connecting);
}

Reading *
reading_from_findings(const Findings *findings)
{
	const Parse *parse = findings->best;
	Reading *reading = palloc0(sizeof(Reading));
	bool has_metrics = metrics_are_settled(findings);

	reading->question = parse->question->sentence->text;
	reading->placed = placed_part(parse, has_metrics);
	reading->candidates = has_metrics ? parse->metrics : NIL;
	reading->period = parse->timing.ranges != NIL ? parse->timing.ranges : ranges_all();
	reading->unplaced = open_phrases(parse, has_metrics);
	reading->is_ranking = parse->ranking.is_asked;
	reading->rank_direction = parse->ranking.direction;
	reading->is_all_time = parse->timing.is_all_time;
	reading->values = stated_values(parse);
	foreach_ptr (Grouping, grouping, parse->groupings)
		reading->groupings =
			lappend(reading->groupings, stated_grouping(parse, grouping, has_metrics));
	foreach_span (span, parse)
	{
		if (span->role == ROLE_METRIC && span->mention->is_partial && findings->candidates != NIL &&
			!findings->is_certain)
			reading->fragment = span_quote(parse, span);
		if (is_subject(parse, reading, span))
			reading->subject = lappend(reading->subject, span_quote(parse, span));
	}
	return reading;
}

/* Whether an unknown word narrows something known, as an adjective or a clause does. */
static bool
qualifies_known(const Parse *parse)
{
	const RoleSet known = ROLE(METRIC) | ROLE(FIELD);

	foreach_span (span, parse)
	{
		const Span *before = span_before_in_clause(
			parse, span, ROLE(UNKNOWN) | ROLE(VERB) | ROLE(RELATIVE) | ROLE(FILLER));

		if (!span->is_placed && !span_is(span, ROLE(WHY) | ROLE(BY)) &&
			(span->role != ROLE_UNKNOWN || span_says(parse, span_before(parse, span, 0), "how") ||
			 span_is(span_after_in_clause(parse, span, ROLE(UNKNOWN) | ROLE(QUANTITY)), known) ||
			 (span_is(before, known) && before != span - 1)))
			return true;
	}
	return false;
}

static bool
seems_foreign(const Parse *parse)
{
	int unknown = 0;
	int foreign = 0;

	foreach_span (span, parse)
	{
		const char *word = span_head(parse, span)->word;

		unknown += span->role == ROLE_UNKNOWN;
		foreign += span->role == ROLE_UNKNOWN &&
				   (IS_HIGHBIT_SET(word[0]) || english_is(word, WORDS_FOREIGN));
	}
	return foreign >= Min(2, parse->span_count) && unknown * 2 >= parse->span_count;
}

static char *
quoted_list(const List *phrases)
{
	List *quoted = NIL;

	foreach_ptr (const char, phrase, phrases)
		quoted = lappend(quoted, psprintf("\"%s\"", phrase));
	return strings_prose(quoted, "or");
}

/* For "why": the same numbers, split by the first dimension that can split them. */
static Doc *
breakdown_of(const Parse *parse, Doc *request)
{
	foreach_ptr (Route, route, graph_metric_routes(parse->asker->layer, linitial(parse->metrics)))
	{
		if (route->dimension == NULL || route->dimension->grain != GRAIN_NONE ||
			!access_sees_route(parse->asker, route))
			continue;
		request = doc_copy(request);
		doc_set(request, "group_by", doc_from_strings(strings_append(NIL, route->name)));
		break;
	}
	return request;
}

Decline *
reading_decline(const Findings *findings, const Reading *reading)
{
	const Parse *parse = findings->best;
	List *phrases = open_phrases(parse, true);
	Decline *decline =
		decline_make(qualifies_known(parse) ? DECLINE_NO_DEFINITION : DECLINE_NOT_IN_DATA, NULL);
	Doc *nearest = reading->candidates == NIL ? NULL : reading->placed;

	if (span_find(parse, ROLE(WHY)) != NULL)
	{
		decline = decline_make(
			DECLINE_NOT_IN_DATA,
			"The data shows what happened, and not why. A breakdown may point to a cause.");
		nearest = nearest == NULL ? NULL : breakdown_of(parse, nearest);
	}
	else if (seems_foreign(parse))
		decline = decline_make(DECLINE_NOT_IN_DATA,
							   "Questions are read in English, and this one does not seem to be.");
	else if (parse->gap != NULL)
		decline->reason = parse->gap;
	else if (phrases == NIL || findings->lacks_metric)
		decline = decline_make(DECLINE_NO_DEFINITION,
							   "No metric answers that. metric_list() shows those that there are.");
	else if (decline->kind == DECLINE_NO_DEFINITION)
		decline->reason = psprintf("Nothing defines what %s means here.", quoted_list(phrases));
	else
		decline->reason =
			psprintf("No metric, dimension or value matches %s.", quoted_list(phrases));
	if (nearest != NULL && answer_check_request(parse->asker, nearest).frame != NULL)
		decline->suggestion = nearest;
	return decline;
}
