/*
 * grammar_groupings.c
 *		What the rows are to be: dimensions, entities and units of time.
 */
#include "postgres.h"

#include <limits.h>

#include "question/parse.h"
#include "warehouse/values.h"

#define ROLES_INTRODUCING \
	(ROLE(BY) | ROLE(PER) | ROLE(EACH) | ROLE(ACROSS) | ROLE(WHICH) | ROLE(EXTREME))
#define ROLES_GROUPABLE (ROLE(FIELD) | ROLE(GRAIN) | ROLE(DATE_PART))

/* The "by", "each", "which" or "top" that governs a span, or NULL. */
Span *
grammar_introducer(const Parse *parse, const Span *span)
{
	const RoleSet skipped = ROLE(ARTICLE) | ROLE(ALL) | ROLE(NUMBER) | ROLE(CALENDAR) |
							ROLE(VALUE) | ROLE(TERM) | ROLE(OF) | ROLE(GLOSS);
	Span *before = span_before_in_clause(parse, span, skipped);

	if (span_has(before, ROLE_QUANTITY, SHADE_DISTINCT))
		before = span_before_in_clause(parse, before, skipped);
	if (!span_is(before, ROLES_INTRODUCING))
		return NULL;

	/* In "what product revenue", the noun only qualifies the metric. */
	if (before->role == ROLE_WHICH && !span_head(parse, span)->is_plural &&
		span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC)) &&
		!parse->question->sentence->tokens[span->end].is_verb)
		return NULL;
	return before;
}

/* The grouping that a span continues: "by region, country and channel". */
static Grouping *
listed_after(const Parse *parse, const Span *span)
{
	const RoleSet skipped = ROLE(AND) | ROLE(ARTICLE) | ROLE(CALENDAR) | ROLE(FILLER);
	const Span *before = span_before(parse, span, skipped);

	if (span_says(parse, before, "x|*|within|with their|with its"))
		before = span_before(parse, before, 0);
	return before == NULL || (span_marks(parse, span) & MARK_STOP) ? NULL : before->grouping;
}

static bool
is_own_model(const Parse *parse, const Route *route)
{
	return route->entity != NULL &&
		   list_member_ptr(parse->models, reach_model_of(parse, &(Sense){.entity = route->entity}));
}

/* A dimension that is the name of the entity beside it stands in for that entity. */
static int
route_rank(const Route *route, const Sense *sense)
{
	int hops = list_length(route->hops);

	if (sense->fit != FIT_WHOLE)
		return 1000 * (int) sense->fit + (route->entity != NULL ? 0 : 2 * hops);
	return route->entity != NULL ? 2 * hops + 3 : 2 * hops;
}

/* With no metric to be near to, the model that is filtered on is nearest, and then a plain label.
 */
static int
listing_rank(const Parse *parse, const Route *route)
{
	const char *label = route->dimension == NULL ? NULL : route->dimension->naming.label;

	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->route != NULL && condition->route->model != route->model)
			return 2;
	}
	return label != NULL && strchr(label, ' ') != NULL;
}

/* The routes that a field's words fit best. */
static List *
best_routes(const Parse *parse, const Span *span)
{
	List *best = NIL;
	int lowest = INT_MAX;

	foreach_ptr (Sense, sense, span->senses)
	{
		foreach_ptr (Route, route, reach_routes(parse, sense, false))
		{
			int rank = route_rank(route, sense) +
					   (parse->metrics == NIL ? listing_rank(parse, route) : 0) +
					   (access_sees_route(parse->asker, route) ? 0 : 1);
			bool is_new = rank <= lowest;

			if (rank < lowest)
				best = NIL;
			lowest = Min(lowest, rank);
			foreach_ptr (Route, earlier, best)
				is_new = is_new && !string_equal(earlier->name, route->name);
			if (is_new)
				best = lappend(best, route);
		}
	}
	return best;
}

/* A name that is itself only the end of its label is no better than the end of another as near. */
static List *
add_namesakes(const Parse *parse, const Span *span, List *routes)
{
	const Route *best = linitial(routes);
	bool is_qualified = false;

	foreach_ptr (Sense, sense, span->senses)
		is_qualified =
			is_qualified || (sense->fit == FIT_PART && sense->dimension == best->dimension);
	foreach_ptr (Sense, sense, is_qualified ? span->senses : NIL)
	{
		foreach_ptr (Route, route,
					 sense->fit != FIT_PART || sense->is_hidden ? NIL
																: reach_routes(parse, sense, false))
		{
			if (list_length(route->hops) <= list_length(best->hops) && route->model != best->model)
				routes = list_append_unique_ptr(routes, route);
		}
	}
	return routes;
}

static Route *
choose_route(Parse *parse, const Span *span, List *routes)
{
	List *labels = NIL;
	const Span *cue = span_after_in_clause(parse, span, ROLES_SLIGHT | ROLE(VERB) | ROLE(GLOSS));

	foreach_ptr (Route, route, routes)
	{
		if (span_is(cue, ROLE(DIRECTION)) &&
			!span_is(span_after(parse, cue, ROLE(ARTICLE)), ROLE(VALUE)) &&
			reach_direction(parse, route) == cue->keyword.shade)
			return route;
		labels = strings_append(labels, route_label(route));
	}

	/* What an unknown measure is grouped by is for the lane that knows it. */
	if (parse->metrics == NIL && span_find(parse, ROLE(UNKNOWN)) != NULL)
		return linitial(routes);
	return list_nth(
		routes, parse_choose(parse, psprintf("Which \"%s\" do you mean?", span_quote(parse, span)),
							 labels));
}

/* Whether some word asks to pick among rows, or to set them beside each other. */
static bool
selects_rows(const Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span_is(span, ROLE(EXTREME) | ROLE(SORT) | ROLE(LIST) | ROLE(SEPARATELY)) ||
			(span->role == ROLE_COMPARATOR && !span->is_placed &&
			 (span->keyword.shade == SHADE_POSTFIX ||
			  span_is(span_after(parse, span, ROLE(UNIT)), ROLE(NUMBER)) ||
			  span_is(span_after(parse, span_after(parse, span, 0), 0),
					  ROLE(METRIC) | ROLE(UNIT)))))
			return true;
	}
	return false;
}

/* Whether a field that nothing introduces is still what the rows are to be. */
static bool
stands_as_grouping(const Parse *parse, const Span *span, const Route *route)
{
	const RoleSet governing =
		ROLE(PREPOSITION) | ROLE(DIRECTION) | ROLE(OF) | ROLE(WITH) | ROLE(INCLUDING) | ROLE(NOT);
	const Token *head = span_head(parse, span);
	const Span *after = span_after_in_clause(parse, span, 0);
	const Span *before =
		span_before_in_clause(parse, span, ROLE(ARTICLE) | ROLE(ALL) | ROLE(NUMBER) | ROLE(VALUE));
	bool is_noun = route != NULL && route->entity != NULL;

	if (span_is(after, ROLE(SHARE)) && is_noun && parse->metrics != NIL &&
		is_own_model(parse, route))
		return false;
	if (span_is(after, ROLE(SPLIT) | ROLE(SHARE) | ROLE(SORT)) ||
		span_says(parse, after, "level") ||
		(span_says(parse, after, "x|*") && span_is(span_after(parse, after, 0), ROLES_GROUPABLE)) ||
		(span_is(before, ROLE(OF)) &&
		 span_is(span_before(parse, before, 0), ROLE(SORT) | ROLE(SPLIT) | ROLE(LIST))))
		return true;
	if (span_is(before, ROLE(QUANTITY) | ROLE(RELATIVE)) ||
		(is_noun && parse->metrics != NIL && is_own_model(parse, route)))
		return false;

	/* "Of the X with more than ..." is one number about them, or a row for each. */
	if (span_is(before, governing) && (is_noun || span_is(after, ROLE(WITH) | ROLE(RELATIVE))))
		return false;
	if (selects_rows(parse))
		return head->is_plural || (!span_is(after, ROLE(METRIC)) && !span_is(before, governing));
	if (parse->metrics == NIL)
		return true;
	if (span_is(after, ROLE(BY)))
		return head->is_plural;
	return span->role == ROLE_FIELD && !is_noun &&
		   !span_is(before, ROLE(WITH) | ROLE(INCLUDING) | ROLE(NOT)) &&
		   (head->is_plural || (span_marks(parse, span) & MARK_OPEN));
}

/* "To Pacific airports" tells where to, and asks for no row for each. */
static bool
only_names_the_kind(const Parse *parse, const Span *span)
{
	const Span *value = span_before_in_clause(parse, span, ROLE(FIELD));

	return span_head(parse, span)->is_plural && value != NULL && value->condition != NULL &&
		   span_find(parse, ROLE(EACH)) == NULL &&
		   span_says(parse, span_before_in_clause(parse, value->condition->first, ROLE(ARTICLE)),
					 "in|to|into|from|out of|at|on");
}

/* "Across all channels" is their total, and "my region" is the rows that the role has anyway. */
static bool
means_the_total(const Parse *parse, const Span *span, const Route *route, const Span *introducer)
{
	const Span *before =
		span_before_in_clause(parse, span, ROLE(ARTICLE) | ROLE(NUMBER) | ROLE(VALUE));

	if (parse->metrics == NIL || (introducer != NULL && introducer->role != ROLE_ACROSS) ||
		selects_rows(parse) || span_find(parse, ROLE(SPLIT)) != NULL)
		return false;
	if (introducer == NULL && only_names_the_kind(parse, span))
		return true;
	if (route->dimension != NULL && !span_head(parse, span)->is_plural &&
		span_says(parse, span - Min(span->index, 1), "my|our"))
		return values_withheld(parse->asker, route->dimension)->values != NIL;
	return span_is(before, ROLE(ALL)) || span_says(parse, before, "any") ||
		   (introducer != NULL && (span_find(parse, ROLE(COMBINED)) != NULL ||
								   span_find_shade(parse, ROLE_QUANTITY, SHADE_TOTAL) != NULL));
}

/* In "by customers in Wales", the customers are who did it. */
static bool
is_qualified(const Parse *parse, const Span *noun)
{
	const Span *next = span_after_in_clause(parse, noun, ROLES_LINKING);

	for (; next != NULL && next->is_placed && !span_is(next, ROLE(PERIOD) | ROLE(METRIC));
		 next = span_after_in_clause(parse, next, ROLES_LINKING))
	{
		if (next->condition != NULL)
			return true;
	}
	return false;
}

/* "Per" an entity that has a history of its own, such as a customer, usually asks for a ratio. */
static bool
may_group_entity(const Parse *parse, const Span *span, const Route *route, const Span *introducer)
{
	const Model *model = reach_model_of(parse, &(Sense){.entity = route->entity});

	if (span_is(introducer, ROLE(PER)))
		return model == NULL || (model->default_time == NULL && !is_own_model(parse, route));
	if (span_is(introducer, ROLE(BY)) && span_head(parse, span)->is_plural)
		return !span_is(span_before(parse, introducer, 0),
						ROLE(GLOSS) | ROLE(VERB) | ROLE(VALUE)) &&
			   (!is_qualified(parse, span) || selects_rows(parse));
	return !span_is(span_after_in_clause(parse, span, 0),
					ROLE(GRAIN) | ROLE(FIELD) | ROLE(UNKNOWN)) ||
		   span_marks(parse, span + 1) != MARK_SPACE || introducer == NULL ||
		   introducer->role != ROLE_BY;
}

/* Folds an entity and its own name or code, both asked for, into one grouping. */
static Grouping *
same_thing(const Parse *parse, const Route *route)
{
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		const Route *entity = route->entity != NULL ? route : grouping->route;
		const Route *other = route->entity != NULL ? grouping->route : route;
		const Route *label =
			entity == NULL || entity->entity == NULL ? NULL : reach_label(parse, entity);

		if (other != NULL && entity != NULL && entity->entity != NULL && other->dimension != NULL &&
			((label != NULL && label->dimension == other->dimension) ||
			 (other->hops == NIL && entity->hops == NIL && reach_same_role(entity, other))))
			return grouping;
	}
	return NULL;
}

static Grouping *
group_by_route(Parse *parse, Span *span, Route *route)
{
	Grouping *grouping = same_thing(parse, route);
	const Route *label = route->entity == NULL ? NULL : reach_label(parse, route);

	if (!access_sees_route(parse->asker, route))
		parse_forbid(parse, span);
	if (label != NULL && !access_sees_route(parse->asker, label))
	{
		if (span_says(parse, span_find(parse, ROLE(LIST)), "names"))
			parse_forbid(parse, span_find(parse, ROLE(LIST)));
		label = NULL;
	}
	parse->cost += COST_NAMED;
	if (grouping == NULL)
	{
		grouping = parse_add_grouping(parse, span, route->name, route);
		if (label != NULL)
			grouping->names = strings_append_unique(grouping->names, label->name);
		return grouping;
	}
	if (route->dimension != NULL)
	{
		grouping->names = strings_append(NIL, route->name);
		grouping->route = route;
	}
	span->is_placed = true;
	return span->grouping = grouping;
}

static bool
is_metric_time(const Parse *parse, const Dimension *dimension)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (leaf->measure.time == NULL ||
				!string_equal(leaf->measure.time->naming.name, dimension->naming.name))
				return false;
		}
	}
	return parse->metrics != NIL;
}

/* "By order date" can ask for days, or only say which day counts. */
static Grouping *
read_time_field(Parse *parse, Span *span, const Route *route, const Span *introducer)
{
	if (!is_metric_time(parse, route->dimension))
		return NULL;
	span->is_placed = true;
	parse->cost += COST_NAMED;
	if (introducer == NULL || (introducer->role == ROLE_BY &&
							   (span_find(parse, ROLE(GRAIN)) != NULL ||
								parse_choose(parse, "Do you want one total, or a row for each day?",
											 list_make2("One total", "A row for each day")) == 0)))
		return NULL;
	return grammar_group_by_time(parse, span, GRAIN_DAY, NULL);
}

/* "With their names" adds nothing to an entity, which comes with its name. */
static bool
repeats_the_label(const Parse *parse, const Span *span)
{
	if (span->end - span->first > 1 || !english_is(span_head(parse, span)->word, WORDS_LABELLING))
		return false;
	foreach_ptr (Grouping, grouping,
				 span_says(parse, span, "name|names|code|codes") ? parse->groupings : NIL)
	{
		if (list_length(grouping->names) > 1 ||
			strstr(linitial(grouping->names), span_head(parse, span)->lemma) != NULL)
			return true;
	}
	return false;
}

static Grouping *
read_field(Parse *parse, Span *span, const Span *introducer, bool is_listed)
{
	List *routes = best_routes(parse, span);
	Route *route = routes == NIL ? NULL : linitial(routes);
	const char *word = span_head(parse, span)->word;
	bool is_kin = ((Sense *) linitial(span->senses))->fit == FIT_KIN;

	if (route == NULL || (is_kin && strcmp(word + Max(strlen(word), 2) - 2, "al") != 0))
		return NULL;
	if (route->dimension != NULL && route->dimension->grain != GRAIN_NONE)
		return read_time_field(parse, span, route, introducer);
	if (repeats_the_label(parse, span) || means_the_total(parse, span, route, introducer))
	{
		span->is_placed = true;
		parse->cost += COST_NAMED;
		return NULL;
	}
	if (introducer == NULL && !is_listed && !is_kin && !stands_as_grouping(parse, span, route))
		return NULL;
	if (route->entity != NULL && !may_group_entity(parse, span, route, introducer))
		return NULL;
	return group_by_route(parse, span,
						  parse->metrics == NIL
							  ? route
							  : choose_route(parse, span, add_namesakes(parse, span, routes)));
}

Grouping *
grammar_group_by_time(Parse *parse, Span *span, Grain grain, CustomGrain *custom)
{
	const char *suffix = custom != NULL ? custom->name : grain_name(grain);
	Grouping *grouping = parse_add_grouping(parse, span, psprintf("metric_time__%s", suffix), NULL);

	grouping->grain = grain;
	return grouping;
}

/* Quarters and years follow the calendar of the question's period, unless they have their own. */
static DefaultCalendar
calendar_for(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, 0);

	if (span_is(before, ROLE(CALENDAR)))
		return before->keyword.shade == SHADE_FISCAL ? CALENDAR_FISCAL : CALENDAR_GREGORIAN;
	if (span->keyword.number < GRAIN_QUARTER)
		return CALENDAR_GREGORIAN;
	foreach_span (other, parse)
	{
		if (other->role == ROLE_PERIOD && other->period->from.calendar != CALENDAR_UNSET)
			return other->period->from.calendar;
	}
	return CALENDAR_UNSET;
}

/* "By order month": the noun is in the name of the day that the metrics are counted on. */
static Span *
introducer_of_time(Parse *parse, const Span *span)
{
	Span *noun = span_before_in_clause(parse, span, 0);
	Token word;

	if (!span_is(noun, ROLE(FIELD)) || noun->is_placed)
		return grammar_introducer(parse, span);
	word = *span_head(parse, noun);
	word.is_verb = true;
	if (!gloss_is_of_time(parse, &word) || grammar_introducer(parse, noun) == NULL)
		return NULL;
	noun->is_placed = true;
	return grammar_introducer(parse, noun);
}

static Grouping *
read_time(Parse *parse, Span *span, const Span *introducer, bool is_listed)
{
	Grain grain = (Grain) span->keyword.number;
	DefaultCalendar calendar = calendar_for(parse, span);
	CustomGrain *custom;

	/* "Which day of the week ...? Just the day." */
	foreach_ptr (Grouping, grouping, introducer == NULL && !is_listed ? parse->groupings : NIL)
	{
		if (grouping->span->role == ROLE_DATE_PART && span_says(parse, span, "day") &&
			span_says(parse, grouping->span, "day|weekday"))
		{
			span->is_placed = true;
			return NULL;
		}
	}
	if (introducer == NULL && !is_listed && span->keyword.shade != SHADE_ADVERB &&
		!stands_as_grouping(parse, span, NULL))
		return NULL;
	if (span->role == ROLE_DATE_PART)
		return parse_add_grouping(parse, span, psprintf("metric_time__%s", span->keyword.name),
								  NULL);
	custom = clock_fiscal_grain(&parse->clock, grain, calendar);
	if (custom == NULL && calendar == CALENDAR_FISCAL)
		return NULL;
	return grammar_group_by_time(parse, span, grain, custom);
}

void
grammar_groupings(Parse *parse)
{
	foreach_span (span, parse)
	{
		Span *introducer;
		Grouping *previous;
		Grouping *grouping;

		if (span->is_placed || !span_is(span, ROLES_GROUPABLE))
			continue;
		introducer = span->role == ROLE_GRAIN ? introducer_of_time(parse, span)
											  : grammar_introducer(parse, span);
		previous = listed_after(parse, span);
		grouping = (span->role == ROLE_FIELD ? read_field : read_time)(parse, span, introducer,
																	   previous != NULL);
		if (span->is_placed && introducer != NULL && introducer->role != ROLE_EXTREME)
			introducer->is_placed = true;
		if (grouping == NULL || grouping->span != span)
			continue;
		if (previous != NULL && span_says(parse, span - 1, "x|*"))
			span[-1].is_placed = true;
		if (introducer != NULL)
			grouping->introduced_by = introducer->role;
		else if (previous != NULL)
			grouping->introduced_by =
				span_says(parse, span - 1, "within") ? ROLE_EACH : previous->introduced_by;
	}
}
