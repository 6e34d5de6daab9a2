/*
 * binding.c
 *		Choosing which dimension a value's words belong to, and which of its values they mean.
 *
 * Candidates are narrowed by each test in turn: a dimension named beside the words, "to" or "from",
 * the list that they are in, how well they fit, how near the dimension is, and which values the
 * metrics' rows have. If several are left, the asker chooses.
 */
#include "postgres.h"

#include <limits.h>

#include "question/parse.h"

#define MAX_BINDINGS_PROBED 12

/* A dimension in which a value is this much rarer than in another is not the one meant. */
#define RARITY 1000
#define RARITY_OF_PART 100

typedef int (*BindingScore)(const Parse *parse, const Binding *binding, const void *argument);

/* Whole names of several values of one dimension mean them all; parts of names compete. */
static List *
add_binding(List *bindings, Route *route, const Sense *sense)
{
	Binding *binding;

	foreach_ptr (Binding, earlier, bindings)
	{
		if (!route_equal(earlier->route, route))
			continue;
		if (strings_contain(earlier->values, sense->value) ||
			(earlier->fit == FIT_WHOLE && sense->fit == FIT_WHOLE))
		{
			earlier->values = strings_append_unique(earlier->values, sense->value);
			earlier->is_hidden = earlier->is_hidden || sense->is_hidden;
			earlier->fit = Min(earlier->fit, sense->fit);
			return bindings;
		}
	}
	binding = palloc(sizeof(Binding));
	*binding = (Binding){route, strings_append(NIL, sense->value), sense->fit, sense->is_hidden};
	return lappend(bindings, binding);
}

static List *
candidates(const Parse *parse, const Span *span, bool fanning_out)
{
	List *bindings = NIL;

	foreach_ptr (Sense, sense, span->senses)
	{
		foreach_ptr (Route, route, reach_routes(parse, sense, fanning_out))
			bindings = add_binding(bindings, route, sense);
	}
	return bindings;
}

/* Keeps the bindings with the lowest score. */
static List *
narrow(const Parse *parse, const List *bindings, BindingScore score, const void *argument)
{
	List *kept = NIL;
	int lowest = INT_MAX;

	foreach_ptr (Binding, binding, bindings)
	{
		int own = score(parse, binding, argument);

		if (own < lowest)
			kept = NIL;
		lowest = Min(lowest, own);
		if (own == lowest)
			kept = lappend(kept, binding);
	}
	return kept;
}

#define UNRELATED 3

/* The model whose rows a noun names. The label of their name does so too: "Hotel". */
static Model *
named_model(const Parse *parse, const Sense *sense)
{
	const Dimension *dimension = sense->dimension;

	if (dimension == NULL)
		return reach_model_of(parse, sense);
	return sense->fit == FIT_WHOLE &&
				   strcmp(llast(string_split(dimension->naming.name, "_")), "name") == 0
			   ? dimension->model
			   : NULL;
}

/* How closely a field's name tells of a binding's dimension. */
static int
score_hint(const Parse *parse, const Binding *binding, const void *argument)
{
	const Span *field = argument;
	int best = UNRELATED;

	foreach_ptr (Sense, sense, field->senses)
	{
		if (sense->dimension == binding->route->dimension)
			return 0;
		if (named_model(parse, sense) == binding->route->model &&
			!list_member_ptr(parse->models, binding->route->model))
			best = Min(best, 1);
		foreach_ptr (Route, route, sense->model != NULL ? NIL : reach_routes(parse, sense, false))
		{
			if (reach_same_role(route, binding->route) &&
				(route->hops == NIL) != (binding->route->hops == NIL))
				best = Min(best, 2);
		}
	}
	return best;
}

static bool
names_a_dimension(const Span *field)
{
	foreach_ptr (Sense, sense, field->senses)
	{
		if (sense->dimension != NULL)
			return true;
	}
	return false;
}

static bool
names_an_entity(const Span *field)
{
	foreach_ptr (Sense, sense, field->senses)
	{
		if (sense->dimension == NULL)
			return true;
	}
	return false;
}

static int
score_any_hint(const Parse *parse, const Binding *binding, const void *field)
{
	return score_hint(parse, binding, field) == UNRELATED;
}

/* A field beside the value says which dimension it is of, and is placed by that. */
static List *
apply_hint(Parse *parse, List *bindings, Span *field)
{
	List *hinted;
	const Span *introducer;

	if (!span_is(field, ROLE(FIELD)) || bindings == NIL)
		return bindings;
	hinted = narrow(parse, bindings, score_any_hint, field);
	if (score_hint(parse, linitial(hinted), field) == UNRELATED)
		return bindings;
	introducer = grammar_introducer(parse, field);

	/* A plural that only tells of the value's model may yet be what the rows are. */
	if (span_head(parse, field)->is_plural && score_hint(parse, linitial(hinted), field) == 1 &&
		!names_an_entity(field))
		return hinted;
	if (introducer == NULL || introducer->role == ROLE_ACROSS ||
		(introducer->role == ROLE_BY &&
		 (span_head(parse, field)->is_plural
			  ? !names_a_dimension(field)
			  : span_is(span_after(parse, introducer, ROLE(ARTICLE)), ROLE(VALUE)) ||
					(introducer->index > 0 && span_head(parse, introducer - 1)->is_verb &&
					 span_is(span_after(parse, field, 0), ROLE(VALUE))))))
		field->is_placed = true;
	return hinted;
}

static int
score_noun(const Parse *parse, const Binding *binding, const void *noun)
{
	return binding->route->dimension == NULL || !gloss_is_in_name(binding->route->dimension, noun);
}

static bool
names_a_role(const Parse *parse, const Span *field)
{
	foreach_ptr (Sense, sense, field->senses)
	{
		foreach_ptr (Route, route, reach_routes(parse, sense, false))
		{
			if (reach_direction(parse, route) != SHADE_NONE)
				return true;
		}
	}
	return false;
}

static List *
apply_hints(Parse *parse, List *bindings, const Span *span, Shade cue)
{
	const RoleSet between = ROLES_LINKING | ROLE(NOT) | ROLE(ONLY);
	Span *before = span_before_in_clause(parse, span, between);
	Span *after = span_after_in_clause(parse, span, 0);

	if (before == NULL && (span_marks(parse, span) & MARK_STOP))
		before = span_before(parse, span, 0);

	/* In "destinations served from A", the noun is not what A is. */
	if (cue != SHADE_NONE && span_is(before, ROLE(FIELD)) && reach_has_direction(parse, SHADE_TO) &&
		(span_roles_between(before, span) & ROLE(DIRECTION)) &&
		span_head(parse, before)->is_plural && names_a_role(parse, before))
		before = NULL;
	if (span_is(after, ROLE(UNKNOWN) | ROLE(GLOSS)))
		bindings = narrow(parse, bindings, score_noun, span_head(parse, after));
	bindings = apply_hint(parse, bindings, after);
	return apply_hint(parse, bindings, before);
}

static int
score_direction(const Parse *parse, const Binding *binding, const void *cue)
{
	Shade direction = reach_direction(parse, binding->route);

	if (direction == *(const Shade *) cue)
		return 0;
	return direction == SHADE_NONE ? 1 : 2;
}

/* "From" has many uses, and "to" few: where rows have a destination, it means that. */
static List *
apply_cue(const Parse *parse, List *bindings, Shade cue)
{
	int score;

	if (cue == SHADE_NONE || bindings == NIL)
		return bindings;
	bindings = narrow(parse, bindings, score_direction, &cue);
	score = score_direction(parse, linitial(bindings), &cue);
	return score == 2 || (score == 1 && cue == SHADE_TO && reach_has_direction(parse, SHADE_TO))
			   ? NIL
			   : bindings;
}

static int
score_listed(const Parse *parse, const Binding *binding, const void *condition)
{
	return !string_equal(binding->route->name, ((const Condition *) condition)->name);
}

static int
score_wholeness(const Parse *parse, const Binding *binding, const void *unused)
{
	return binding->fit != FIT_WHOLE;
}

static int
score_distance(const Parse *parse, const Binding *binding, const void *unused)
{
	return graph_distance(binding->route->hops) * 2 + binding->is_hidden;
}

static double
weight_of(const Parse *parse, const Binding *binding)
{
	double weight = 0;

	foreach_ptr (const char, value, binding->values)
		weight += presence_weight(parse, binding->route, value);
	return weight;
}

static List *
keep_present(const Parse *parse, const List *bindings)
{
	List *kept = NIL;

	foreach_ptr (Binding, binding, bindings)
	{
		double weight = weight_of(parse, binding);
		bool is_meant = weight > 0;

		foreach_ptr (Binding, rival, is_meant ? bindings : NIL)
		{
			if (rival->route != binding->route &&
				weight_of(parse, rival) >
					weight * (binding->fit == FIT_WHOLE ? RARITY : RARITY_OF_PART))
				is_meant = false;
		}
		if (is_meant)
			kept = lappend(kept, binding);
	}
	return kept;
}

/* A whole name beats part of one, unless it is of the same dimension and no row has it. */
static List *
keep_whole(const Parse *parse, List *bindings)
{
	List *whole = narrow(parse, bindings, score_wholeness, NULL);
	const Binding *first;

	if (whole == NIL)
		return NIL;
	first = linitial(whole);
	foreach_ptr (Binding, part, list_difference_ptr(bindings, whole))
	{
		if (part->route == first->route && !first->is_hidden && keep_present(parse, whole) == NIL)
			return list_difference_ptr(bindings, whole);
	}
	return whole;
}

static Binding *
ask_which(Parse *parse, const Span *span, const List *bindings)
{
	List *labels = NIL;

	foreach_ptr (Binding, binding, bindings)
		labels = lappend(labels, psprintf("%s (%s)", strings_prose(binding->values, "or"),
										  route_label(binding->route)));
	return list_nth(bindings,
					parse_choose(parse,
								 psprintf("Which do you mean by \"%s\"?", span_quote(parse, span)),
								 labels));
}

/* NULL if the metrics have no use for the value, or none of their rows has a value so named. */
Binding *
binding_choose(Parse *parse, Span *span, const Condition *listed_with, Shade cue, bool wants_any)
{
	List *bindings = candidates(parse, span, false);
	Binding *first;

	if (bindings == NIL && wants_any)
		bindings = candidates(parse, span, true);
	bindings = apply_cue(parse, apply_hints(parse, bindings, span, cue), cue);
	if (listed_with != NULL)
		bindings = narrow(parse, bindings, score_listed, listed_with);
	bindings = narrow(parse, keep_whole(parse, bindings), score_distance, NULL);
	if (bindings == NIL)
		return NULL;
	first = linitial(bindings);
	if (first->is_hidden || parse->metrics == NIL ||
		(list_length(bindings) == 1 && first->fit != FIT_START && first->fit != FIT_PART))
		return first;
	if (list_length(bindings) <= MAX_BINDINGS_PROBED)
		bindings = keep_present(parse, bindings);
	return bindings == NIL ? NULL : ask_which(parse, span, bindings);
}
