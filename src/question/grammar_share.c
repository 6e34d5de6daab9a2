/*
 * grammar_share.c
 *		Shares of a total: which filter or grouping is the part, and what is the whole.
 */
#include "postgres.h"

#include "question/parse.h"

static Span *
metric_span_after(const Parse *parse, const Span *span)
{
	return span_after(parse, span, ~ROLE(METRIC));
}

/* Whether a filter says what the total's part is: "came from A", "A's share". */
static bool
is_the_part(const Parse *parse, const Condition *condition, const Span *share)
{
	const Span *metric = metric_span_after(parse, share);
	RoleSet between;

	if (condition->last < share)
		return (span_after_in_clause(parse, condition->last, ROLES_SLIGHT | ROLE(FIELD)) == share &&
				share[-1].grouping == NULL) ||
			   (span_says(parse, share, "as") && parse->groupings == NIL);
	if (metric == NULL)
		return false;
	if (condition->first < metric)
		return span_says(parse, span_after(parse, condition->last, ROLE(FIELD)), "in|of|within|to");
	between = span_roles_between(metric, condition->first);
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->span > metric && grouping->span < condition->first)
			return false;
	}
	return (between & ROLE(VERB)) != 0 ||
		   (between == (ROLE(GLOSS) | ROLE(DIRECTION)) &&
			span_says(parse, span_before(parse, share, 0), "what") && parse->groupings == NIL) ||
		   (between == 0 && span_head(parse, condition->first)->is_verb);
}

/* In "what share of A parcels were late", A belongs to the whole. */
static bool
says_more_of_base(const Parse *parse, const Span *share)
{
	const Span *noun = span_after(parse, share, ~(ROLE(METRIC) | ROLE(FIELD)));
	const Token *tokens = parse->question->sentence->tokens;

	for (const Span *span = noun; span != NULL; span = span_after(parse, span, 0))
	{
		if (span->role == ROLE_VERB ||
			(span->role == ROLE_GLOSS && span_head(parse, span)->is_verb))
			return true;
		for (int i = span->first; span->role == ROLE_METRIC && i < span->end; i++)
		{
			if (i > noun->first && tokens[i].is_verb &&
				(span != noun || metric_is_count(span->mention->metric)))
				return true;
		}
	}
	return false;
}

/* The one filter whose share is asked for; NULL for none, and also *is_unclear for several. */
static Condition *
find_part(const Parse *parse, const Span *share, bool *is_unclear)
{
	Condition *part = NULL;

	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (!is_the_part(parse, condition, share))
			continue;
		*is_unclear = *is_unclear || part != NULL;
		part = condition;
	}
	if (part == NULL && parse->groupings == NIL && list_length(parse->conditions) == 1 &&
		!says_more_of_base(parse, share))
		return linitial(parse->conditions);
	return part;
}

/* "The percentage of X", where some ratio has X on top, may well mean that ratio. */
static bool
may_mean_a_ratio(const Parse *parse, const Span *share)
{
	if (share->keyword.shade != SHADE_RELATIVE ||
		span_find_shade(parse, ROLE_QUANTITY, SHADE_TOTAL) != NULL ||
		span_find(parse, ROLE(ALL) | ROLE(EACH)) != NULL ||
		span_is(span_after(parse, share, 0), ROLE(SPLIT)))
		return false;
	if (span_is(span_before_in_clause(parse, share, 0), ROLE(METRIC)) &&
		span_says(parse, share, "percent|percentage"))
		return true;
	if (parse->metrics != NIL && metric_counts_some(linitial(parse->metrics)) &&
		span_after(parse, metric_span_after(parse, share), ~ROLE(VERB)) == NULL)
		return true;
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (!mention->is_doubtful && metric_is_percent(mention->metric) &&
			(mention->tokens & TOKEN_BIT(share->first)))
			return true;
	}
	return false;
}

static Doc *
share_of(const char *name)
{
	Doc *share = doc_object();

	doc_set_string(share, "of", name);
	return share;
}

/* With several groupings, a share is of the one that is not "each" or a time. */
static Doc *
share_among_groupings(const Parse *parse)
{
	const Grouping *shared = NULL;

	if (list_length(parse->groupings) == 1 || (parse->groupings == NIL && parse->is_follow_up))
		return doc_bool(true);
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->grain != GRAIN_NONE ||
			span_says(parse, span_before(parse, grouping->span, 0), "in each|for each|within"))
			continue;
		if (shared != NULL || list_length(grouping->names) > 1)
			return NULL;
		shared = grouping;
	}
	return shared == NULL ? NULL : share_of(linitial(shared->names));
}

/* "The share of cancelled orders by month": of each month's orders, or of all cancelled ones? */
static const Condition *
choose_part(Parse *parse, const Span *share)
{
	const Span *value = span_after_in_clause(parse, share, ROLE(OF) | ROLE(ARTICLE) | ROLE(PERIOD));
	const Span *metric = span_before_in_clause(parse, share, 0);

	if (span_is(metric, ROLE(METRIC)) && (value == NULL || value->condition == NULL))
		value = span_before_in_clause(parse, metric, 0);
	if (parse->groupings == NIL || value == NULL || value->condition == NULL ||
		says_more_of_base(parse, share) ||
		!(parse_series(parse) != NULL ||
		  (span_head(parse, value)->is_verb && !span_head(parse, value)->is_capitalised) ||
		  span_find(parse, ROLE(EXTREME)) != NULL))
		return NULL;
	return parse_choose(
			   parse, "A share of what?",
			   list_make2(psprintf("\"%s\" within each group", span_quote(parse, value)),
						  psprintf("Each group's part of \"%s\"", span_quote(parse, value)))) == 0
			   ? value->condition
			   : NULL;
}

static void
read_share(Parse *parse, Span *span)
{
	bool is_unclear = false;
	const Condition *part = find_part(parse, span, &is_unclear);

	foreach_ptr (Mention, mention, parse->mentions)
	{
		/* "What share of A were B" is not about a metric named "B A". */
		if (mention->phrase != NULL && !mention->is_contiguous &&
			mention->phrase->words->count > 1 && span_says(parse, span_after(parse, span, 0), "of"))
			is_unclear = is_unclear ||
						 span_after(parse, metric_span_after(parse, span), ~ROLE(METRIC)) != NULL ||
						 span_head(parse, metric_span_after(parse, span) == NULL
											  ? span
											  : metric_span_after(parse, span))
							 ->is_verb;
	}
	if (part == NULL && !is_unclear)
		part = choose_part(parse, span);
	if (is_unclear || (part != NULL && part->is_any))
		return;
	parse->share = part != NULL ? share_of(part->name) : share_among_groupings(parse);
	span->is_placed = parse->share != NULL;

	/* A ratio that the layer defines is better than one made up from a filter. */
	parse->cost += part != NULL || span_is(span_before_in_clause(parse, span, 0), ROLE(METRIC))
					   ? COST_SHORTENED
					   : 0;
	parse->is_doubtful =
		parse->is_doubtful ||
		((part == NULL || metric_span_after(parse, span) == NULL) && may_mean_a_ratio(parse, span));
}

void
grammar_share(Parse *parse)
{
	bool is_percent = false;

	foreach_ptr (Metric, metric, parse->metrics)
		is_percent = is_percent || metric_is_percent(metric);
	foreach_span (span, parse)
	{
		bool is_relative = span->keyword.shade == SHADE_RELATIVE;

		if (span->role != ROLE_SHARE ||
			(is_relative && span_find(parse, ROLE(CHANGE) | ROLE(SHIFT)) != NULL))
			continue;
		if (parse->share != NULL ||
			(is_percent && is_relative && !span_is(span_after(parse, span, 0), ROLE(OF))))
			span->is_placed = true;
		else if (!is_percent && !(is_relative && parse->timing.compare != NULL))
			read_share(parse, span);
	}
}
