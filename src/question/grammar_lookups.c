/*
 * grammar_lookups.c
 *		Values that the lexicon does not hold: ids, numbers, those of dimensions with too many to
 *		index, and those that do not exist.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "question/parse.h"
#include "warehouse/values.h"

#define MAX_VALUES_OFFERED 6

/* So that a question full of unknown words does not become a flood of statements. */
#define MAX_DIMENSIONS_SEARCHED 8

typedef struct Search
{
	Asker *asker;
	const Route *route;
	const char *text;
	List *matches;
} Search;

static bool
is_id_shaped(const char *text)
{
	return strchr(text, '@') != NULL || strpbrk(text, "0123456789") != NULL;
}

/* The last span of the run of unknown words, or of the one unbroken code, that starts at a span. */
static Span *
run_end(const Parse *parse, Span *first)
{
	Span *last = first;

	for (Span *next; (next = span_after_in_clause(parse, last, 0)) != NULL; last = next)
	{
		const Token *token = &parse->question->sentence->tokens[next->first];
		bool continues_name = token->is_capitalised && span_head(parse, last)->is_capitalised &&
							  !span_is(next, ROLE(PERIOD) | ROLE(METRIC));

		if ((token->marks & MARK_SPACE) && !continues_name &&
			(next->role != ROLE_UNKNOWN || last->role != ROLE_UNKNOWN))
			break;
	}
	return last;
}

static char *
run_text(const Parse *parse, const Span *first, const Span *last)
{
	char *text = sentence_quote(parse->question->sentence, first->first, last->end);

	if (first == last && first->role == ROLE_NUMBER && !span_head(parse, first)->is_number)
		return psprintf("%.15g", first->number);

	if (span_head(parse, last)->is_possessive)
	{
		text[strlen(text) - 1] = '\0';
		text[pg_mbcliplen(text, (int) strlen(text), (int) strlen(text) - 1)] = '\0';
	}
	return text;
}

/* Makes one value of a run of spans, for the filter rules to place. */
static void
become_value(Span *first, Span *last, const Route *route, const List *values)
{
	first->role = ROLE_VALUE;
	first->senses = NIL;
	first->end = last->end;
	foreach_ptr (const char, value, values)
	{
		Sense *sense = palloc0(sizeof(Sense));

		*sense = (Sense){.dimension = route->dimension, .entity = route->entity, .value = value};
		first->senses = lappend(first->senses, sense);
	}
	for (Span *span = first + 1; span <= last; span++)
	{
		span->role = ROLE_FILLER;
		span->is_placed = true;
	}
}

static bool
look_up(Parse *parse, Span *first, Span *last, const Route *route, bool may_forbid)
{
	const char *text = run_text(parse, first, last);
	List *matches = strings_append(NIL, text);
	ValueStatus status;

	if (!access_sees_route(parse->asker, route))
		return false;
	if (parse->is_thorough)
		status = values_find(parse->asker, route, text, &matches);
	else
		status = may_forbid && is_id_shaped(text) ? VALUE_FOUND : VALUE_MISSING;
	if (status == VALUE_FORBIDDEN && may_forbid)
		parse_forbid(parse, &(Span){.first = first->first, .end = last->end});
	if (status == VALUE_FOUND)
		become_value(first, last, route, matches);
	return status == VALUE_FOUND;
}

/* The dimension is named and the value is not one of its own: offer those that are. */
static void
offer_values(Parse *parse, Span *first, Span *last, const Route *route)
{
	const char *text = run_text(parse, first, last);
	List *values;

	if (route->dimension == NULL || route->dimension->private_values || parse->metrics == NIL ||
		!access_sees_route(parse->asker, route) || !parse->is_thorough)
		return;
	values = strings_nearest(values_of(parse->asker, route->dimension)->values, text,
							 MAX_VALUES_OFFERED);
	if (values == NIL)
		return;
	parse->is_doubtful = true;
	become_value(
		first, last, route,
		list_make1(list_nth(
			values, choices_take(parse->choices,
								 psprintf("No row has \"%s\" as its %s. Do you mean one of these?",
										  text, string_lower(route_label(route))),
								 values))));
}

static Route *
nearest_route(const Parse *parse, const Span *field)
{
	Route *nearest = NULL;

	foreach_ptr (Sense, sense, field->senses)
	{
		List *routes = sense->fit == FIT_KIN ? NIL : reach_routes(parse, sense, false);
		Route *route = routes == NIL ? NULL : linitial(routes);

		if (route != NULL && (route->dimension == NULL || route->dimension->grain == GRAIN_NONE) &&
			(nearest == NULL || list_length(route->hops) < list_length(nearest->hops)))
			nearest = route;
	}
	return nearest;
}

/* A year after "customer" is an id only if the question has another period. */
static bool
may_be_id(const Parse *parse, const Span *span)
{
	if (span->role != ROLE_PERIOD)
		return span_is(span, ROLE(UNKNOWN) | ROLE(NUMBER)) && !span->is_placed;
	foreach_span (other, parse)
	{
		if (other->role == ROLE_PERIOD && other != span)
			return span->number > 0;
	}
	return false;
}

/* "order 104217", "status is lost", and more ids after those */
static void
look_up_after(Parse *parse, Span *field, Route *route)
{
	Span *first = span_after(parse, field, 0);

	if (span_says(parse, first, "number|no|=|is|named|called") && first->end == first->first + 1)
		first = span_after(parse, first, 0);
	while (first != NULL && may_be_id(parse, first) &&
		   !(span_marks(parse, first) & MARK_COMMA && first == field + 1))
	{
		Span *last = run_end(parse, first);
		const Token *token = &parse->question->sentence->tokens[first->first];
		bool is_name = token->is_capitalised || is_id_shaped(run_text(parse, first, last));
		Route *label = route->entity == NULL ? NULL : reach_label(parse, route);

		if (!look_up(parse, first, last, route, is_name) &&
			(label == NULL || !look_up(parse, first, last, label, is_name)))
		{
			if (first->role == ROLE_UNKNOWN && (is_name || first != field + 1))
				offer_values(parse, first, last, route);
			return;
		}
		span_place_between(field, first, ROLE(QUANTITY) | ROLE(NOT));
		if (first == field + 2 && !span_is(field + 1, ROLE(VERB) | ROLE(PREPOSITION)))
			field[1].role = ROLE_FILLER;
		first = span_after(parse, last, ROLE(AND) | ROLE(OR));
		if (!span_is(first, ROLE(NUMBER)))
			return;
	}
}

/* "the wholesale channel", "with 2 engines" */
static void
look_up_before(Parse *parse, Span *field, Route *route)
{
	Span *last = span_before_in_clause(parse, field, 0);
	Span *opener = span_before_in_clause(parse, field, ROLE(UNKNOWN));

	if (route->dimension == NULL || last == NULL || last->is_placed)
		return;
	if (last->role == ROLE_NUMBER &&
		(span_is(span_before(parse, last, ROLE(FILLER)), ROLE(WITH)) ||
		 (!span_head(parse, field)->is_plural && grammar_introducer(parse, field) == NULL)))
		look_up(parse, last, last, route, false);
	else if (last->role == ROLE_UNKNOWN && span_says(parse, opener, "the") &&
			 span_is(span_before(parse, opener, 0), ROLE(PREPOSITION) | ROLE(DIRECTION)) &&
			 !span_head(parse, field)->is_plural && !look_up(parse, opener + 1, last, route, false))
		offer_values(parse, opener + 1, last, route);
}

static List *
unindexed_routes(const Parse *parse, bool with_keys)
{
	List *routes = NIL;

	foreach_ptr (Dimension, dimension, parse->question->lexicon->values->unindexed)
		routes = list_concat(
			routes, list_truncate(reach_routes(parse, &(Sense){.dimension = dimension}, false), 1));
	foreach_ptr (Route, route,
				 with_keys ? graph_routes(parse->asker->layer, linitial(parse->models)) : NIL)
	{
		if (route->entity != NULL && route->hops == NIL)
			routes = lappend(routes, route);
	}
	return list_truncate(routes, MAX_DIMENSIONS_SEARCHED);
}

static void
run_search(void *argument)
{
	Search *search = argument;

	if (values_find(search->asker, search->route, search->text, &search->matches) != VALUE_FOUND)
		search->matches = NIL;
}

/* A name or a code with nothing to say what it is of. It counts only if one dimension has it. */
static void
look_up_anywhere(Parse *parse, Span *first, Span *last)
{
	const char *text = run_text(parse, first, last);
	Route *holder = NULL;
	List *found = NIL;

	if (!is_id_shaped(text) && first == last && english_knows(span_head(parse, first)->word))
		return;
	foreach_ptr (Route, route, unindexed_routes(parse, is_id_shaped(text)))
	{
		Search search = {parse->asker, route, text, NIL};

		/* Nothing says that the table is wanted, so one that cannot be read is passed over. */
		if (!access_sees_route(parse->asker, route) || attempt(run_search, &search) != NULL ||
			search.matches == NIL)
			continue;
		if (holder != NULL && !reach_same_role(holder, route))
			return;
		holder = route;
		found = search.matches;
	}
	if (holder != NULL)
		become_value(first, last, holder, found);
}

/* Where the name that an unknown word is part of starts. */
static Span *
run_start(const Parse *parse, Span *unknown)
{
	Span *first = unknown;

	for (Span *before; (before = span_before_in_clause(parse, first, 0)) != NULL; first = before)
	{
		if ((span_marks(parse, first) & MARK_SPACE) &&
			(!span_head(parse, before)->is_capitalised || before->index == 0 ||
			 span_is(before, ROLE(PERIOD) | ROLE(METRIC))))
			break;
	}
	return first;
}

void
grammar_lookups(Parse *parse)
{
	foreach_span (span, parse)
	{
		Route *route =
			span->role == ROLE_FIELD && !span->is_placed ? nearest_route(parse, span) : NULL;
		const Span *introducer = grammar_introducer(parse, span);

		if (route == NULL)
			continue;
		if (introducer == NULL ||
			(introducer->role == ROLE_BY &&
			 span_is(span_after(parse, span, 0), ROLE(NUMBER) | ROLE(UNKNOWN))))
			look_up_after(parse, span, route);
		look_up_before(parse, span, route);
	}
	foreach_span (span, parse)
	{
		if (span->role == ROLE_UNKNOWN && parse->is_thorough && parse->models != NIL &&
			parse->decline == NULL)
		{
			Span *last = run_end(parse, span);

			look_up_anywhere(parse, run_start(parse, span), last);
			span = last;
		}
	}
}
