/*
 * question.c
 *		Routing a question: the rules answer, ask back or refuse; only what they leave open
 *		goes on to the other lanes.
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "model/lane.h"
#include "question/reader.h"
#include "warehouse/values.h"

static Findings *
read_afresh(Question *question, const Doc *earlier)
{
	Findings *findings = reader_read(question, earlier);
	bool may_be_new_value =
		span_find(findings->best, ROLE(UNKNOWN)) != NULL || doc_items(question->corrections) != NIL;

	if (findings->decline == NULL && may_be_new_value && values_recheck(question->asker))
		return reader_read(reader_prepare(question->asker, question->sentence->text), earlier);
	return findings;
}

Reading *
question_read(Asker *asker, const char *text)
{
	Findings *findings = read_afresh(reader_prepare(asker, text), NULL);
	bool is_refused = findings->decline != NULL || findings->question->sentence->is_cut;
	Reading *reading = is_refused ? NULL : reading_from_findings(findings);
	bool asks_back =
		findings->candidates != NIL && !findings->is_certain && !findings->lacks_metric;

	return reading != NULL && asks_back && reading->fragment == NULL ? NULL : reading;
}

static Decline *
check_form(const Sentence *sentence)
{
	if (sentence->count == 0)
		return decline_make(
			DECLINE_NOT_IN_DATA,
			"The question is empty. Name a metric from metric_list(), and a period.");
	if (sentence->is_cut)
		return decline_make(
			DECLINE_NOT_IN_DATA,
			psprintf("The question is too long. Ask one thing, in at most %d words and numbers.",
					 MAX_TOKENS));
	return NULL;
}

static void
show_reading(Answer *answer, const Parse *parse)
{
	const Doc *corrections = parse->question->corrections;

	foreach_ptr (Caveat, caveat, parse->caveats)
		answer_add_caveat(answer, caveat->code, caveat->message);
	if (doc_items(corrections) == NIL)
		return;
	if (answer->evidence == NULL)
		answer->evidence = doc_object();
	doc_set(answer->evidence, "corrections", corrections);
}

static bool
has_nothing_earlier(const Answer *answer)
{
	if (answer->frame == NULL || answer->frame->comparison == COMPARE_NONE || answer->spool != NULL)
		return false;
	foreach_ptr (OutputColumn, column, answer->frame->columns)
	{
		foreach_doc (row, column->role == COLUMN_PREVIOUS ? answer->rows->rows : NULL)
		{
			if (!doc_is_null(doc_at(row, foreach_current_index(column))))
				return false;
		}
	}
	return true;
}

/* Returns false if the request is not one that the layer can express. */
static bool
run_candidate(Answer *answer, const Candidate *candidate)
{
	Parse *parse = candidate->parse;

	if (parse->is_everywhere)
	{
		const Frame *frame = request_validate(answer->asker, candidate->request).frame;

		if (frame != NULL && frame->clearance->narrowing != NIL)
		{
			answer_decline(answer, access_forbid(answer->asker, NULL));
			return true;
		}
	}
	answer_run_request(answer, candidate->request);
	if (answer->status == STATUS_ANSWERED && has_nothing_earlier(answer))
		answer_decline(answer, decline_make(DECLINE_NOT_IN_DATA,
											"The earlier period has no data to compare with."));
	else if (answer->status == STATUS_ANSWERED)
		show_reading(answer, parse);
	if (answer->status != STATUS_REJECTED)
		return true;
	parse->gap = ((Problem *) linitial(answer->problems))->message;
	answer->problems = NIL;
	answer->request = NULL;
	return false;
}

/* No lane could answer if the part that is understood is already refused. */
static Decline *
refusal_of_part(Asker *asker, const Reading *reading)
{
	Decline *decline =
		reading->candidates == NIL ? NULL : answer_check_request(asker, reading->placed).decline;

	return decline != NULL && decline->kind != DECLINE_NOT_IN_DATA &&
				   decline->kind != DECLINE_NO_DEFINITION
			   ? decline
			   : NULL;
}

static bool
try_other_lanes(Answer *answer, const Reading *reading, Decline **decline)
{
	if ((answer->lanes & LANE_BIT(LANE_CERTIFIED)) && blocks_answer_reading(answer, reading))
		return true;
	if (model_lane_answer(answer, reading, decline))
		return true;
	return (*decline == NULL || (*decline)->kind != DECLINE_FORECAST) &&
		   (answer->lanes & LANE_BIT(LANE_GENERATED)) && generated_lane_answer(answer, reading);
}

/* The other lanes see one question, read one way, and no more than the role's rows. */
static bool
may_hand_on(const Parse *parse)
{
	return !parse->is_follow_up && parse->choices->forks == NIL && !parse->is_everywhere &&
		   span_find(parse, ROLE(WHY)) == NULL;
}

/* The whole name of a block's measure or of a listed column beats part of a metric's name. */
static bool
try_whole_names(Answer *answer, const Findings *findings)
{
	const Reading *reading = reading_from_findings(findings);

	return reading->fragment != NULL && may_hand_on(findings->best) &&
		   (blocks_answer_reading(answer, reading) || generated_lane_answer(answer, reading));
}

static void
hand_on(Answer *answer, const Findings *findings)
{
	Reading *reading = reading_from_findings(findings);
	Decline *decline = refusal_of_part(answer->asker, reading);

	answer->unplaced = reading->unplaced;

	if (decline == NULL && may_hand_on(findings->best) &&
		try_other_lanes(answer, reading, &decline))
		return;
	answer->resolved_by = decline != NULL ? answer->resolved_by : RESOLVED_BY_RULES;
	answer_decline(answer, decline != NULL ? decline : reading_decline(findings, reading));
}

/* Returns false if the rules leave the question open. */
static bool
settle(Answer *answer, const Findings *findings)
{
	Decline *decline = NULL;

	if (findings->candidates == NIL)
		return false;
	if (findings->is_certain)
		return run_candidate(answer, linitial(findings->candidates));

	/* One metric that the words only hint at is too little to keep them from the other lanes. */
	if (list_length(findings->candidates) == 1 && may_hand_on(findings->best) &&
		try_other_lanes(answer, reading_from_findings(findings), &decline))
		return true;
	if (list_length(findings->candidates) > 1 && try_whole_names(answer, findings))
		return true;
	answer->resolved_by = RESOLVED_BY_RULES;
	return ask_back(answer, findings);
}

static void
note_findings(Answer *answer, const Findings *findings, instr_time started)
{
	Doc *detail = doc_object();
	const char *outcome = findings->is_certain ? "read" : "several readings";

	if (findings->decline != NULL || findings->candidates == NIL)
		outcome = findings->decline != NULL ? "declined" : "left open";
	doc_set(detail, "readings", doc_int(list_length(findings->candidates)));
	answer_note_time(answer, "read_ms", started);
	answer_note_step(answer, "rules", outcome, detail);
}

void
question_answer(Answer *answer, const Doc *previous)
{
	instr_time started = answer_begin_stage(answer, "rules");
	Question *question;
	const Doc *chosen;
	Findings *findings;

	answer->resolved_by = RESOLVED_BY_RULES;
	if (!answer->asker->is_admitted)
	{
		answer_decline(answer, access_forbid(answer->asker, NULL));
		return;
	}
	question = reader_prepare(answer->asker, answer->question);
	chosen = follow_up_chosen_option(question, previous);
	if (chosen != NULL)
	{
		answer_note_step(answer, "rules", "option chosen", NULL);
		answer_run_request(answer, chosen);
		return;
	}
	findings = read_afresh(question, follow_up_base(previous));
	if (check_form(question->sentence) != NULL &&
		(findings->decline == NULL || findings->decline->kind != DECLINE_FORBIDDEN))
		findings->decline = check_form(question->sentence);
	note_findings(answer, findings, started);
	if (findings->decline != NULL)
		answer_decline(answer, findings->decline);
	else if (!settle(answer, findings))
		hand_on(answer, findings);
}
