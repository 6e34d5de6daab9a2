/*
 * grammar_thresholds.c
 *		Comparisons with a number: on a numeric dimension they filter rows, on a metric groups.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"

#include "guard/expression.h"
#include "question/parse.h"

/* "more than 500", "3 or more", "between 5 and 10 euros" */
typedef struct Bound
{
	Span *first;
	Span *last;
	Span *low;
	Span *high; /* with "between" */
	const char *operator;
} Bound;

static bool
is_figure(const Span *span)
{
	return span != NULL && !span->is_placed &&
		   (span->role == ROLE_NUMBER || (span->role == ROLE_PERIOD && span->number > 0));
}

static const char *
opposite_of(const char *operator)
{
	return psprintf("%s%s", operator[0] == 'g' ? "lt" : "gt", operator[2] == 'e' ? "" : "e");
}

static bool
find_bound(const Parse *parse, Span *comparator, Bound *bound)
{
	Span *negation = span_before_in_clause(parse, comparator, ROLE(VERB));

	*bound = (Bound){comparator, comparator, .operator= comparator->keyword.name };
	if (comparator->role != ROLE_COMPARATOR || comparator->is_placed)
		return false;
	if (comparator->keyword.shade == SHADE_POSTFIX)
	{
		bound->first = bound->low =
			span_before(parse, comparator, ROLE(UNIT) | ROLE(METRIC) | ROLE(FIELD));
		return is_figure(bound->low);
	}
	bound->last = bound->low = span_after(parse, comparator, ROLE(UNIT));
	if (negation != NULL && span_says(parse, negation, "not") &&
		negation->end == negation->first + 1 && !negation->is_placed && bound->operator[0] != 'b')
	{
		bound->first = negation;
		bound->operator= opposite_of(bound->operator);
	}
	if (strcmp(bound->operator, "between") != 0)
		return is_figure(bound->low);
	bound->last = bound->high = span_after(parse, bound->low, ROLE(UNIT) | ROLE(AND));
	return is_figure(bound->low) && is_figure(bound->high);
}

static Doc *
figure(const Span *span, double scale)
{
	return doc_number(psprintf("%.15g", span->number / scale));
}

static Doc *
place_bound(const Bound *bound, double scale)
{
	Doc *test = doc_object();

	doc_set(test, bound->high == NULL ? bound->operator : "gte", figure(bound->low, scale));
	if (bound->high != NULL)
		doc_set(test, "lte", figure(bound->high, scale));
	for (Span *span = bound->first; span <= bound->last; span++)
	{
		if (span == bound->low || span == bound->high)
			span->role = ROLE_NUMBER;
		span->is_placed =
			span->is_placed || span_is(span, ROLE(NUMBER) | ROLE(COMPARATOR) | ROLE(NOT));
	}
	return test;
}

/* What a bound counts, if that is written with it: "more than 5 seats", "5 seats or more". */
static Span *
counted_by(const Parse *parse, const Bound *bound)
{
	const RoleSet skipped = ROLE(UNIT) | ROLE(OF) | ROLE(COMPARATOR) | ROLE(VALUE) | ROLE(TERM);
	Span *next =
		span_after_in_clause(parse, bound->high == NULL ? bound->low : bound->high, skipped);

	return span_says(parse, next, "in") ? span_after_in_clause(parse, next, skipped) : next;
}

bool
route_is_numeric(const Route *route)
{
	const Dimension *dimension = route->dimension;

	return dimension != NULL && dimension->grain == GRAIN_NONE &&
		   TypeCategory(expression_type(dimension->model->table, dimension->expr)) ==
			   TYPCATEGORY_NUMERIC;
}

static Route *
numeric_route(const Parse *parse, const Span *field)
{
	foreach_ptr (Sense, sense, span_is(field, ROLE(FIELD)) ? field->senses : NIL)
	{
		List *routes =
			sense->dimension == NULL || sense->is_hidden ? NIL : reach_routes(parse, sense, false);

		if (routes != NIL && route_is_numeric(linitial(routes)))
			return linitial(routes);
	}
	return NULL;
}

/* "Customers over 65" */
static Route *
age_route(const Parse *parse, const Span *noun)
{
	foreach_ptr (
		Sense, sense,
		span_is(noun, ROLE(FIELD)) && grammar_introducer(parse, noun) == NULL ? noun->senses : NIL)
	{
		const Model *model = reach_model_of(parse, sense);
		Sense age = {.dimension = model == NULL ? NULL : model_dimension(model, "age")};

		if (age.dimension != NULL && access_sees_dimension(parse->asker, age.dimension))
			return numeric_route(parse, &(Span){ROLE_FIELD, .senses = list_make1(&age)});
	}
	return NULL;
}

/* "built before 1990", where the dimension holds years */
static void
read_years(Parse *parse, Span *span)
{
	static const char *const operators[] = {
		[SHAPE_RANGE] = "gte", [SHAPE_SINCE] = "gte", [SHAPE_AFTER] = "gt",
		[SHAPE_BEFORE] = "lt", [SHAPE_UNTIL] = "lte", [SHAPE_AS_OF] = "lte"};
	const Period *period = span->period;
	Span *field = span_before_in_clause(
		parse, span, ROLE(PREPOSITION) | ROLE(VERB) | ROLE(OF) | ROLE(DIRECTION));
	Route *route = period_is_bare_year(period) && span_is(field, ROLE(FIELD)) &&
						   !field->is_placed && grammar_introducer(parse, field) == NULL
					   ? numeric_route(parse, field)
					   : NULL;
	Condition *condition;

	if (route == NULL || strstr(route->dimension->naming.name, "year") == NULL)
		return;
	condition = parse_add_condition(parse, route->name, route, span);
	condition->test = period->shape == SHAPE_POINT ? doc_int(period->from.year) : doc_object();
	if (period->shape != SHAPE_POINT)
		doc_set(condition->test, operators[period->shape], doc_int(period->from.year));
	if (period->shape == SHAPE_RANGE)
		doc_set(condition->test, "lte", doc_int(period->to.year));
	span->role = ROLE_NUMBER;
	field->is_placed = true;
}

/* "Over 65 years", where the dimension is said to be in years. */
static void
place_own_unit(const Parse *parse, Span *unit, const Dimension *dimension)
{
	const Naming *naming = &dimension->naming;

	if (span_is(unit, ROLE(GRAIN) | ROLE(UNKNOWN)) &&
		english_is(span_head(parse, unit)->word, WORDS_UNIT) &&
		strstr(
			psprintf("%s %s", naming->name, naming->description == NULL ? "" : naming->description),
			span_head(parse, unit)->lemma) != NULL)
		span_retype(unit, ROLE_FILLER);
}

void
grammar_field_thresholds(Parse *parse)
{
	foreach_span (span, parse)
	{
		Bound bound;
		Span *field;
		Route *route;

		if (span->role == ROLE_PERIOD)
			read_years(parse, span);
		if (!find_bound(parse, span, &bound) || bound.low->is_percent)
			continue;
		field = counted_by(parse, &bound);
		route = numeric_route(parse, field);
		if (route == NULL && !span_is(field, ROLE(METRIC)))
		{
			field = span_before_in_clause(parse, bound.first, ROLES_LINKING);
			route = grammar_introducer(parse, field) == NULL ? numeric_route(parse, field) : NULL;
			if (route == NULL && span_says(parse, span, "over|under") && field == bound.first - 1 &&
				!span_is(counted_by(parse, &bound), ROLE(FIELD) | ROLE(UNKNOWN) | ROLE(GRAIN)) &&
				bound.low->role == ROLE_NUMBER)
				route = age_route(parse, field);
		}
		if (route != NULL &&
			(span_roles_between(bound.first - 1, bound.last + 1) & ROLE(UNIT)) == 0)
		{
			parse_add_condition(parse, route->name, route, field)->test = place_bound(&bound, 1);
			place_own_unit(parse, span_after_in_clause(parse, bound.last, 0), route->dimension);
		}
	}
}

/* The metric that a bound is on. Any noun in between could be its subject instead. */
static Metric *
bounded_metric(const Parse *parse, const Bound *bound)
{
	const RoleSet skipped = ROLES_LINKING | ROLE(PERIOD) | ROLE(VALUE) | ROLE(ONLY) | ROLE(UNIT) |
							ROLE(BY) | ROLE(PER) | ROLE(GRAIN) | ROLE(QUANTITY) | ROLE(AND) |
							ROLE(NUMBER) | ROLE(COMPARATOR);
	const Span *subject = counted_by(parse, bound);

	if (span_is(subject, ROLE(METRIC)))
		return subject->mention->is_partial ? NULL : subject->mention->metric;
	if (span_is(span_after_in_clause(parse, bound->last, ROLE(UNIT)),
				ROLE(FIELD) | ROLE(UNKNOWN) | ROLE(GLOSS) | ROLE(GRAIN)))
		return NULL;
	subject = span_before(parse, bound->first, skipped);
	while (subject != NULL && subject->grouping != NULL && list_length(parse->metrics) == 1)
		subject = span_before(parse, subject, skipped);
	if (subject == NULL && list_length(parse->metrics) == 1 && parse->is_follow_up)
		return linitial(parse->metrics);
	return span_is(subject, ROLE(METRIC)) ? subject->mention->metric : NULL;
}

static bool
has_grouping_before(const Parse *parse, const Span *span)
{
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->span < span)
			return true;
	}
	return parse->is_follow_up;
}

static bool
units_agree(const Parse *parse, const Bound *bound, const Metric *metric)
{
	const Span *unit = span_after(parse, bound->last, 0);
	bool is_percent = (bound->high == NULL ? bound->low : bound->high)->is_percent;

	if (span_is(unit, ROLE(UNIT)) && !metric_has_unit(metric, unit, span_head(parse, unit)))
		return false;
	return metric_is_percent(metric) ? is_percent || bound->low->number < 1 : !is_percent;
}

/* A metric in percent is a fraction, unless its own expression scales it. */
static double
scale_of(const Bound *bound, const Metric *metric)
{
	bool is_scaled = metric->expr != NULL && strstr(metric->expr, "100") != NULL;

	return (bound->high == NULL ? bound->low : bound->high)->is_percent && !is_scaled ? 100 : 1;
}

void
grammar_metric_thresholds(Parse *parse)
{
	foreach_span (span, parse)
	{
		Bound bound;
		Metric *metric;
		Threshold *threshold;

		if (!find_bound(parse, span, &bound))
			continue;

		/* "Over 2025" is mostly a period. */
		if (bound.low->role == ROLE_PERIOD && span_says(parse, span, "over") &&
			!span_is(span_after_in_clause(parse, bound.low, 0), ROLE(METRIC) | ROLE(UNIT)))
			continue;
		metric = bounded_metric(parse, &bound);
		if (metric == NULL || !has_grouping_before(parse, span) ||
			!units_agree(parse, &bound, metric))
			continue;
		threshold = palloc(sizeof(Threshold));
		*threshold = (Threshold){metric, place_bound(&bound, scale_of(&bound, metric))};
		parse->thresholds = lappend(parse->thresholds, threshold);
		if (bound.operator[0] == 'l')
			grammar_note_absent_groups(parse, metric);
	}
}
