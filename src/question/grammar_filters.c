/*
 * grammar_filters.c
 *		Values, alone and in lists, kept or left out.
 */
#include "postgres.h"

#include "question/parse.h"

#define ROLES_MEMBER (ROLE(VALUE) | ROLE(WEEKDAYS) | ROLE(TERM))
#define ROLES_JOINING (ROLE(AND) | ROLE(OR) | ROLE(VERSUS))

/* What may stand between the members of a list: "in A and in the B region". */
#define ROLES_IN_LIST                                                                    \
	(ROLES_LINKING | ROLES_JOINING | ROLE(FIELD) | ROLE(NOT) | ROLE(BY) | ROLE(METRIC) | \
	 ROLE(QUANTITY))

#define WEEKDAY_NAME "metric_time__day_of_week"

/* The member of a list before this one, or NULL. */
static Span *
listed_after(const Parse *parse, const Span *span)
{
	Span *before = span_before(parse, span, ROLES_IN_LIST | ROLE(PERIOD));
	RoleSet between;

	if (!span_is(before, ROLES_MEMBER) || before->condition == NULL)
		return NULL;
	between = span_roles_between(before, span);
	if (between & ROLE(VERSUS))
		return before;
	if ((between & ROLE(PERIOD)) || ((between & ROLE(NOT)) && !before->condition->is_negated))
		return NULL;
	if (between & ROLES_JOINING)
		return before;
	return (between & ~ROLES_SLIGHT) == 0 &&
				   (span_marks(parse, span_after(parse, before, ROLE(FILLER))) &
					(MARK_COMMA | MARK_SLASH))
			   ? before
			   : NULL;
}

static Span *
negation_of(const Parse *parse, const Span *span)
{
	Span *before = span_before_in_clause(parse, span,
										 ROLES_LINKING | ROLE(FIELD) | ROLE(BY) | ROLE(INCLUDING));

	if (!span_is(before, ROLE(NOT)) || before->keyword.shade == SHADE_POSTFIX || before->is_placed)
		return NULL;
	return before->keyword.shade != SHADE_PREFIX || before + 1 == span ? before : NULL;
}

/* "from", "to", or the first place in "A to B" */
static Shade
cue_of(const Parse *parse, const Span *span, const Span *previous)
{
	const Span *before =
		span_before_in_clause(parse, span, ROLES_SLIGHT | ROLE(FIELD) | ROLE(NOT) | ROLE(OR));
	const Span *after = span_after_in_clause(parse, span, ROLE(FIELD));

	if (span_is(before, ROLE(DIRECTION)))
		return before->keyword.shade;
	if (previous != NULL && previous->condition->route != NULL)
		return reach_direction(parse, previous->condition->route);
	if (!reach_has_direction(parse, SHADE_TO))
		return SHADE_NONE;
	if (span_says(parse, after, "bound"))
		return SHADE_TO;
	if (span_says(parse, before, "at") && list_length(parse->metrics) == 1)
		return metric_direction(linitial(parse->metrics));
	if (span_is(before, ROLE(VALUE)) && span_marks(parse, span) == MARK_DASH)
		return SHADE_TO;
	if (span_is(after, ROLE(VALUE)) && span_marks(parse, after) == MARK_DASH)
		return SHADE_FROM;
	return SHADE_NONE;
}

static Span *
inclusion_of(const Parse *parse, const Span *span)
{
	Span *before = span_before_in_clause(parse, span,
										 ROLES_SLIGHT | ROLE(FIELD) | ROLE(GLOSS) |
											 ROLE(PREPOSITION) | ROLE(OF) | ROLE(DIRECTION));
	Span *after = span_after_in_clause(parse, span, ROLES_SLIGHT | ROLE(FIELD) | ROLE(VERB));

	if (span_is(before, ROLE(INCLUDING)) && before->keyword.shade != SHADE_POSTFIX)
		return before;
	return span_has(after, ROLE_INCLUDING, SHADE_POSTFIX) ? after : NULL;
}

/* Whether a value across a one-to-many join can mean "has at least one such". */
static bool
may_be_any(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, ROLES_SLIGHT);
	const Span *inclusion = inclusion_of(parse, span);

	if (span_find(parse, ROLE(ONLY)) != NULL)
		return false;
	if (span_says(parse, inclusion, "including"))
		return span_is(span_before_in_clause(parse, inclusion, 0), ROLE(FIELD)) ||
			   span_says(parse, span - 1, "a|an");
	if (inclusion != NULL || span_is(before, ROLE(WITH)) ||
		(span_says(parse, before, "without") &&
		 span_is(span_before(parse, before, 0), ROLE(FIELD))))
		return true;
	if (!span_is_reached(parse, span) || span_head(parse, span)->is_verb)
		return false;
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (!metric_is_count(metric))
			return false;
	}
	return span_says(parse, before, "for|bought|purchased|ordered|had|have|has") ||
		   span_is(before, ROLE(METRIC)) ||
		   span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC));
}

static Condition *
condition_named(const Parse *parse, const char *name, bool is_negated)
{
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (string_equal(condition->name, name) && condition->is_negated == is_negated)
			return condition;
	}
	return NULL;
}

static void
extend_list(Parse *parse, Condition *condition, Span *span, const List *values)
{
	RoleSet between = span_roles_between(condition->last, span);

	span_place_between(condition->last, span, ROLES_JOINING);
	if (between & ROLE(OR))
		condition->is_divided = false;
	else if (condition->members == 1 || (between & ROLE(AND)))
		condition->is_divided = true;
	condition->is_stated_divided = condition->is_stated_divided || (between & ROLE(VERSUS)) ||
								   ((between & ROLE(AND)) && (between & ROLE(PREPOSITION)) &&
									span_find(parse, ROLE(COMBINED) | ROLE(EXTREME)) == NULL);
	condition->members++;
	condition->last = span;
	foreach_ptr (const char, value, values)
		condition->values = strings_append_unique(condition->values, value);
	span->condition = condition;
	span->is_placed = true;
	parse->cost += COST_NAMED;
}

/* "A and B" of two dimensions is rarely the rows that have both; "not A B" rarely has B. */
static bool
may_start_condition(const Parse *parse, const Span *span, const Span *previous, bool is_negated)
{
	const Span *before = span_before_in_clause(parse, span, ROLE(DIRECTION) | ROLE(ARTICLE));

	if (previous != NULL && !is_negated && !span_says(parse, span - 1, "=|equals") &&
		(span_roles_between(previous, span) & (ROLE(AND) | ROLE(VERB))) == ROLE(AND))
		return false;
	return before == NULL || before->condition == NULL || !before->condition->is_negated ||
		   is_negated || span_has(span_before(parse, before, 0), ROLE_NOT, SHADE_PREFIX);
}

/* "Except A and B" leaves out both, but "not A and from B" does not. */
static bool
shares_negation(const Parse *parse, const Span *previous, const Span *span)
{
	RoleSet between = span_roles_between(previous, span);
	const Span *negation = span_before(parse, previous, ~ROLE(NOT));

	return (between & ROLE(OR)) ||
		   ((between & ~(ROLES_SLIGHT | ROLE(FIELD) | ROLE(METRIC))) == ROLE(AND) &&
			(!span_says(parse, negation, "not|non") || negation->end > negation->first + 1));
}

static Condition *
place_member(Parse *parse, Span *span, const char *name, Route *route, List *values)
{
	Span *previous = listed_after(parse, span);
	Span *negation = negation_of(parse, span);
	bool inherits =
		previous != NULL && previous->condition->is_negated &&
		(string_equal(previous->condition->name, name) || shares_negation(parse, previous, span));
	bool is_negated = negation != NULL || inherits;
	Condition *condition = condition_named(parse, name, is_negated);

	if (condition != NULL && condition->test == NULL && strings_equal(condition->values, values))
	{
		span->condition = condition;
		span->is_placed = true;
	}
	else if (condition != NULL && condition->test == NULL &&
			 (is_negated || (previous != NULL && previous->condition == condition)))
		extend_list(parse, condition, span, values);
	else if (condition == NULL && may_start_condition(parse, span, previous, is_negated))
	{
		condition = parse_add_condition(parse, name, route, span);
		condition->values = values;
		condition->is_negated = is_negated;
		if (inherits)
			span_place_between(previous, span, ROLE(OR));
	}
	else
		return NULL;
	if (negation != NULL)
		negation->is_placed = true;
	return condition;
}

/* "Including cancelled ones" asks for nothing, provided that the metrics do include them. */
static void
confirm_inclusion(Parse *parse, Span *span, Span *inclusion, const Binding *binding)
{
	if (inclusion->keyword.shade == SHADE_CONTAINS || negation_of(parse, span) != NULL)
		return;
	if (binding->route->dimension != NULL && presence_is_filtered(parse, binding->route->dimension))
	{
		foreach_ptr (const char, value, binding->values)
		{
			if (presence_is_excluded(parse, binding->route->dimension, value))
				return;
		}
	}
	span->is_placed = inclusion->is_placed = true;
	parse->cost += COST_NAMED;
	span = span_after(parse, span, ROLE(FIELD));
	if (span_is(span, ROLE(AND)))
		span->is_placed = !span_is(span_after(parse, span, ROLES_SLIGHT), ROLES_MEMBER);
}

static bool
is_left_out(Parse *parse, const Span *span, const Binding *binding)
{
	foreach_ptr (const char, value, binding->route->dimension == NULL ? NIL : binding->values)
	{
		if (!presence_is_excluded(parse, binding->route->dimension, value))
			continue;
		parse->gap = psprintf("%s is defined without \"%s\".",
							  metric_label(linitial(parse->metrics)), span_quote(parse, span));
		return true;
	}
	return false;
}

static bool
is_negated_after(const Parse *parse, const Span *span)
{
	return span_has(span_after_in_clause(parse, span, ROLES_SLIGHT | ROLE(FIELD) | ROLE(VERB)),
					ROLE_NOT, SHADE_POSTFIX);
}

/* "Springfield (SPI)": the name only introduces the code. */
static bool
is_spelt_out_next(const Parse *parse, const Span *span)
{
	const Span *next = span_after(parse, span, 0);

	return span_is(next, ROLE(VALUE)) && (span_marks(parse, next) & MARK_OPEN) &&
		   ((Sense *) linitial(next->senses))->is_code &&
		   !((Sense *) linitial(span->senses))->is_code;
}

static void
read_value(Parse *parse, Span *span)
{
	Span *previous = listed_after(parse, span);
	Span *inclusion = inclusion_of(parse, span);
	Binding *binding = binding_choose(
		parse, span, previous == NULL ? NULL : previous->condition, cue_of(parse, span, previous),
		may_be_any(parse, span) || (previous != NULL && previous->condition->is_any));
	Condition *condition;

	if (binding == NULL)
		return;
	if (binding->is_hidden)
		parse_forbid(parse, span);
	if (inclusion != NULL && !binding->route->fans_out &&
		!span_says(parse, inclusion, "with|had|have|has"))
	{
		confirm_inclusion(parse, span, inclusion, binding);
		return;
	}
	condition = place_member(parse, span, binding->route->name, binding->route, binding->values);
	if (condition == NULL)
		return;
	condition->is_any = binding->route->fans_out;
	if (inclusion != NULL)
		inclusion->is_placed = true;
	if (binding->fit != FIT_WHOLE)
		parse_note(parse, span, strings_prose(binding->values, "or"));
	if ((!condition->is_negated && !is_negated_after(parse, span) &&
		 is_left_out(parse, span, binding)) ||
		(condition->is_any && condition->is_divided && !condition->is_negated))
		span->is_placed = false;
	span = span_after_in_clause(parse, span, 0);
	if (span_is(span, ROLE(UNKNOWN)) && english_is(span_head(parse, span)->word, WORDS_NAME_SUFFIX))
		span->is_placed = true;
}

/* Saturdays, weekends, Monday to Friday. A whole week only says how days are to be listed. */
static void
read_weekdays(Parse *parse, Span *span)
{
	Span *link = span_after(parse, span, 0);
	bool is_dashed = span_marks(parse, link) & MARK_DASH;
	Span *last = is_dashed ? link : span_after(parse, link, 0);
	int days = span->keyword.number;
	List *names = NIL;

	if (span_is(last, ROLE(WEEKDAYS)) && (is_dashed || span_says(parse, link, "to|through|thru")))
	{
		for (int day = days; day != last->keyword.number && days != 0xFE; days |= day)
			day = day >= 1 << SUNDAY ? 1 << MONDAY : (day << 1) & 0xFE;
		last->is_placed = true;
		last->role = ROLE_FILLER;
	}
	for (Weekday day = MONDAY; day <= SUNDAY; day++)
	{
		if (days & (1 << day))
			names = strings_append(names, weekday_name(day));
	}
	if (list_length(names) == SUNDAY)
		span->is_placed = true;
	else
		place_member(parse, span, WEEKDAY_NAME, NULL, names);
}

static void
read_term(Parse *parse, Span *span)
{
	const Term *term = ((Sense *) linitial(span->senses))->term;
	const Doc *filters = doc_get(term->means, "filters");
	const Doc *only =
		list_length(doc_items(term->means)) == 1 && list_length(doc_items(filters)) == 1
			? linitial(doc_items(filters))
			: NULL;

	if (term->decline != NULL)
	{
		if (parse->decline == NULL)
			parse->decline = decline_make(term->decline->kind, term->decline->reason);
		span->is_placed = true;
	}
	else if (only != NULL && !doc_is(only, DOC_OBJECT) && !doc_is_null(only))
		place_member(parse, span, only->key, NULL, doc_strings(only));
	else if (only != NULL && listed_after(parse, span) == NULL)
		parse_add_condition(parse, only->key, NULL, span)->test = doc_copy(only);
	else if (only == NULL)
	{
		parse->meanings = lappend(parse->meanings, term->means);
		span->is_placed = true;
	}
}

/* A dimension may say "none" with a value as well as with null. */
static List *
blank_values(const Parse *parse, Dimension *dimension)
{
	List *blanks = NIL;

	foreach_ptr (const char, word, string_split(english_classes[WORDS_NO_VALUE], " "))
	{
		foreach_ptr (Sense, sense,
					 wordmap_get(parse->question->lexicon->values->book.phrases, word))
		{
			if (sense->dimension == dimension && !sense->is_hidden && !sense->is_code)
				blanks = strings_append_unique(blanks, sense->value);
		}
	}
	return blanks;
}

/* "no manufacturer", "without a channel", "where the region is unknown" */
static void
read_absence(Parse *parse, Span *field)
{
	Span *marker = span_before_in_clause(parse, field, ROLE(ARTICLE) | ROLE(FILLER));
	const Sense *sense = NULL;
	Condition *condition;

	if (!span_is(marker, ROLE(MISSING)) && !span_says(parse, marker, "no|without"))
		marker = span_after_in_clause(parse, field, ROLE(VERB));
	if (marker == NULL || marker->is_placed || (marker > field && marker->role != ROLE_MISSING) ||
		span_is(span_after(parse, field, 0), ROLES_MEMBER))
		return;
	foreach_ptr (Sense, other, field->senses)
	{
		if (other->dimension == NULL || reach_routes(parse, other, false) == NIL)
			continue;
		if (sense != NULL && sense->dimension != other->dimension)
			return;
		sense = other;
	}
	if (sense == NULL)
		return;
	condition =
		parse_add_condition(parse, NULL, linitial(reach_routes(parse, sense, false)), field);
	condition->name = condition->route->name;
	condition->matches_null = true;
	condition->values = blank_values(parse, sense->dimension);
	marker->is_placed = true;
	marker = negation_of(parse, Min(marker, field));
	if (marker != NULL)
		condition->is_negated = marker->is_placed = true;
}

static void
read_postfix_negations(Parse *parse)
{
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->is_negated || condition->test != NULL ||
			!is_negated_after(parse, condition->last))
			continue;
		condition->is_negated = true;
		span_after(parse, condition->last, ROLES_SLIGHT | ROLE(FIELD) | ROLE(VERB))->is_placed =
			true;
	}
}

/* "by weekday" and "which weekday" ask for the days of the week. */
static bool
names_the_days(const Parse *parse, const Span *span)
{
	return span_says(parse, span, "weekday|weekdays") && grammar_introducer(parse, span) != NULL;
}

void
grammar_filters(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->is_placed)
			continue;
		if (span->role == ROLE_VALUE && is_spelt_out_next(parse, span))
		{
			span->role = ROLE_FILLER;
			span->is_placed = true;
		}
		else if (span->role == ROLE_VALUE)
			read_value(parse, span);
		else if (span->role == ROLE_TERM)
			read_term(parse, span);
		else if (span->role == ROLE_WEEKDAYS && names_the_days(parse, span))
		{
			span->role = ROLE_DATE_PART;
			span->keyword.name = "day_of_week";
		}
		else if (span->role == ROLE_WEEKDAYS)
			read_weekdays(parse, span);
		else if (span->role == ROLE_FIELD)
			read_absence(parse, span);
	}
	read_postfix_negations(parse);
}

static bool
is_grouped_by(const Parse *parse, const char *name)
{
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (strings_contain(grouping->names, name))
			return true;
	}
	return false;
}

/* Gives a row to each member of a list, unless the question wants them together. */
void
grammar_divisions(Parse *parse)
{
	bool says_apart = span_find(parse, ROLE(SEPARATELY) | ROLE(SPLIT)) != NULL ||
					  span_find_shade(parse, ROLE_CHANGE, SHADE_OPEN) != NULL ||
					  (span_find(parse, ROLE(EACH)) != NULL && parse->groupings == NIL);
	bool says_together = span_find(parse, ROLE(COMBINED)) != NULL ||
						 span_find_shade(parse, ROLE_QUANTITY, SHADE_TOTAL) != NULL ||
						 parse->share != NULL ||
						 (span_find(parse, ROLE(EXTREME)) != NULL && parse->groupings != NIL);

	foreach_ptr (Condition, condition, parse->conditions)
	{
		bool is_apart = condition->is_stated_divided ||
						(says_apart &&
						 (parse->groupings == NIL || span_find(parse, ROLE(SEPARATELY)) != NULL)) ||
						(condition->is_divided && !says_together) ||
						(span_find(parse, ROLE(EXTREME)) != NULL && parse->groupings == NIL);

		if (condition->members == 1 || condition->is_negated || !is_apart ||
			is_grouped_by(parse, condition->name))
			continue;

		/* A member that stands for several values has no row of its own. */
		if (list_length(condition->values) != condition->members || condition->is_any)
			condition->last->is_placed = false;
		else if (condition->last->is_placed)
			parse_add_grouping(parse, condition->last, condition->name, condition->route);
	}
}
