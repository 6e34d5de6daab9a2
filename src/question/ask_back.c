/*
 * ask_back.c
 *		Turning several readings into one question, with options that this asker can get
 *		answered now.
 */
#include "postgres.h"

#include "question/reader.h"

#define MAX_OPTIONS 6

static bool
differ_in_metrics(const List *candidates)
{
	const Parse *first = ((Candidate *) linitial(candidates))->parse;

	foreach_ptr (Candidate, candidate, candidates)
	{
		if (list_difference_ptr(candidate->parse->metrics, first->metrics) != NIL)
			return true;
	}
	return first->choices->forks == NIL;
}

static const char *
period_text(const Frame *frame)
{
	TimeRange range = ranges_span(frame->period);

	if (range.start == DT_NOBEGIN || range.end == DT_NOEND)
		return "";
	if (calendar_last_day(range.end) == range.start)
		return psprintf(" On %s.", calendar_day_text(range.start));
	return psprintf(" From %s to %s.", calendar_day_text(range.start),
					calendar_day_text(calendar_last_day(range.end)));
}

static ClarifyOption *
make_option(const Candidate *candidate, const Frame *frame, bool names_metrics)
{
	ClarifyOption *option = palloc(sizeof(ClarifyOption));
	const Parse *parse = candidate->parse;
	List *labels = NIL;
	List *definitions = NIL;

	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (names_metrics)
			labels = strings_append(labels, metric_label(metric));
		definitions = strings_append(definitions, metric_definition(metric));
	}
	if (names_metrics && parse->share != NULL)
		labels = strings_append(labels, "as a share of the total");
	foreach_ptr (Fork, fork, parse->choices->forks)
		labels = lappend(labels, list_nth(fork->labels, fork->taken));
	option->label = strings_join(labels, ", ");
	option->definition = psprintf("%s%s", strings_join(definitions, " "), period_text(frame));
	option->request = candidate->request;
	return option;
}

static const char *
question_text(const Findings *findings, bool names_metrics, int option_count)
{
	const Parse *parse = ((Candidate *) linitial(findings->candidates))->parse;
	const Span *named = span_find(parse, ROLE(METRIC));

	if (!names_metrics)
		return ((Fork *) linitial(parse->choices->forks))->question;
	if (option_count == 1)
		return "Is this what you mean?";
	if (named == NULL)
		return parse->ranking.is_asked ? "By which metric?" : "Which metric do you mean?";
	return psprintf("Which do you mean by \"%s\"?", span_quote(parse, named));
}

/* Returns false if no candidate is even a valid request. */
bool
ask_back(Answer *answer, const Findings *findings)
{
	bool names_metrics = differ_in_metrics(findings->candidates);
	List *options = NIL;
	Decline *decline = NULL;

	foreach_ptr (Candidate, candidate, findings->candidates)
	{
		Validation validation = answer_check_request(answer->asker, candidate->request);

		if (validation.frame != NULL)
			options = lappend(options, make_option(candidate, validation.frame, names_metrics));
		if (decline == NULL)
			decline = validation.decline;
		if (list_length(options) == MAX_OPTIONS)
			break;
	}
	if (options != NIL)
		answer_clarify(answer, question_text(findings, names_metrics, list_length(options)),
					   options);
	else if (decline != NULL)
		answer_decline(answer, decline);
	return options != NIL || decline != NULL;
}
