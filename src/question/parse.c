/*
 * parse.c
 *		Running the grammar over a question, for one guess at its metrics and one way at each fork.
 *
 * Every span that means something starts unplaced, and stays so unless a rule takes it. So a
 * phrasing that no rule foresaw costs an answer, and cannot give a wrong one.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "question/parse.h"

static void
set_metrics(Parse *parse)
{
	foreach_ptr (Mention, mention, parse->mentions)
	{
		const Doc *means = mention->phrase == NULL ? NULL : mention->phrase->means;

		parse->cost += mention->cost;
		parse->metrics = list_append_unique_ptr(parse->metrics, mention->metric);
		foreach_ptr (const char, name, doc_strings(doc_get(means, "metrics")))
		{
			Metric *metric = layer_metric(parse->asker->layer, name);

			if (metric != NULL)
				parse->metrics = list_append_unique_ptr(parse->metrics, metric);
		}
		if (means != NULL)
			parse->meanings = lappend(parse->meanings, unconstify(Doc *, means));
	}
	parse->clock.looks_forward = parse->metrics != NIL;
	foreach_ptr (Metric, metric, parse->metrics)
	{
		parse->clock.looks_forward = parse->clock.looks_forward && metric->forward_looking;
		if (access_sees_metric(parse->asker, metric))
			parse->clock.metrics = lappend(parse->clock.metrics, metric);
		foreach_ptr (Metric, leaf, metric_leaves(metric))
			parse->models = list_append_unique_ptr(parse->models, leaf->measure.model);
	}
}

/* Of two readings that fail, the better is the one that knows more of the words. */
static int
cost_of_unplaced(const Parse *parse, const Span *span)
{
	foreach_ptr (Mention, mention, span->role == ROLE_UNKNOWN ? parse->question->mentions : NIL)
	{
		if (mention->cost == 0 && (mention->tokens & TOKEN_BIT(span->first)))
			return 5 * COST_UNPLACED;
	}
	return span->role == ROLE_UNKNOWN ? 2 * COST_UNPLACED : COST_UNPLACED;
}

Parse *
parse_question(Question *question, List *mentions, Choices *choices, bool is_thorough,
			   bool is_follow_up)
{
	static void (*const rules[])(Parse *) = {spans_divide,
											 grammar_framing,
											 grammar_idioms,
											 grammar_asides,
											 grammar_field_thresholds,
											 grammar_lookups,
											 grammar_filters,
											 grammar_groupings,
											 grammar_metric_thresholds,
											 grammar_periods,
											 grammar_extents,
											 grammar_share,
											 grammar_divisions,
											 grammar_comparison,
											 grammar_ranking,
											 grammar_mentions,
											 grammar_subject,
											 grammar_connectives,
											 grammar_scope,
											 grammar_verbs,
											 grammar_fillers};
	Parse *parse = palloc0(sizeof(Parse));
	Asker *asker = question->asker;
	Timestamp now = calendar_local(asker->now, layer_zone(asker->layer));

	CHECK_FOR_INTERRUPTS();
	parse->question = question;
	parse->asker = parse->clock.asker = asker;
	parse->choices = parse->clock.choices = choices;
	parse->is_thorough = is_thorough;
	parse->is_follow_up = is_follow_up;
	parse->mentions = mentions;
	parse->clock.today = calendar_floor(now, GRAIN_DAY, MONDAY);
	parse->clock.year = question->year < calendar_fields(now).tm_year ? question->year : 0;
	set_metrics(parse);
	for (size_t i = 0; i < lengthof(rules); i++)
		rules[i](parse);
	foreach_span (span, parse)
	{
		if (!span->is_placed)
			parse->cost += cost_of_unplaced(parse, span);
	}
	return parse;
}

bool
parse_is_complete(const Parse *parse)
{
	foreach_span (span, parse)
	{
		if (!span->is_placed)
			return false;
	}
	return true;
}

/* Whether each metric has a value on a day, as a balance has, and none for a stretch of time. */
bool
parse_has_levels_only(const Parse *parse)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (!metric_is_balance(metric) && !metric_is_cumulative(metric))
			return false;
	}
	return true;
}

int
parse_choose(Parse *parse, const char *question, List *labels)
{
	return list_length(labels) == 1 ? 0 : choices_take(parse->choices, question, labels);
}

/* Tells the asker how some words were taken. */
void
parse_note(Parse *parse, const Span *span, const char *meaning)
{
	const char *stop = meaning[0] != '\0' && meaning[strlen(meaning) - 1] == '.' ? "" : ".";

	parse->caveats =
		caveats_add(parse->caveats, "reading",
					psprintf("\"%s\" was read as %s%s", span_quote(parse, span), meaning, stop));
}

void
parse_forbid(Parse *parse, const Span *span)
{
	if (parse->decline == NULL || parse->decline->kind != DECLINE_FORBIDDEN)
		parse->decline = access_forbid(parse->asker, span_quote(parse, span));
}

void
parse_object(Parse *parse, const Objection *objections)
{
	foreach_span (span, parse)
	{
		for (const Objection *objection = objections; objection->applies != NULL && span->is_placed;
			 objection++)
		{
			if (!objection->applies(parse, span))
				continue;
			span->is_placed = false;
			parse->gap = psprintf("Here, \"%s\" %s", span_quote(parse, span), objection->reason);
		}
	}
}

Condition *
parse_add_condition(Parse *parse, const char *name, Route *route, Span *span)
{
	Condition *condition = palloc0(sizeof(Condition));

	condition->name = name;
	condition->route = route;
	condition->first = condition->last = span;
	condition->members = 1;
	span->condition = condition;
	span->is_placed = true;
	parse->conditions = lappend(parse->conditions, condition);
	parse->cost += COST_NAMED;
	return condition;
}

/* Naming a grouping twice makes one. */
Grouping *
parse_add_grouping(Parse *parse, Span *span, const char *name, Route *route)
{
	span->is_placed = true;
	foreach_ptr (Grouping, earlier, parse->groupings)
	{
		if (strings_contain(earlier->names, name))
			return span->grouping = earlier;
	}
	span->grouping = palloc0(sizeof(Grouping));
	span->grouping->span = span;
	span->grouping->names = strings_append(NIL, name);
	span->grouping->route = route;
	parse->groupings = lappend(parse->groupings, span->grouping);
	return span->grouping;
}

Grouping *
parse_series(const Parse *parse)
{
	Grouping *finest = NULL;

	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->grain != GRAIN_NONE && (finest == NULL || grouping->grain < finest->grain))
			finest = grouping;
	}
	return finest;
}
