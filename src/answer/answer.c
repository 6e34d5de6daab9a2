/*
 * answer.c
 *		Setting an answer's outcome, and noting the steps and time that led to it.
 */
#include "postgres.h"

#include "answer/answer.h"
#include "common/strings.h"

static const char *const status_names[] = {
	[STATUS_ANSWERED] = "answered", [STATUS_CLARIFY] = "clarify", [STATUS_DECLINED] = "declined",
	[STATUS_REJECTED] = "rejected", [STATUS_FAILED] = "failed",
};

static const char *const lane_names[] = {
	[LANE_CERTIFIED] = "certified",
	[LANE_SEMANTIC] = "semantic",
	[LANE_GENERATED] = "generated",
	[LANE_CLARIFY] = "clarify",
};

const char *
answer_status_name(AnswerStatus status)
{
	return status_names[status];
}

const char *
answer_lane_name(Lane lane)
{
	return lane_names[lane];
}

bool
answer_lane_from_name(const char *name, Lane *lane)
{
	int index = name == NULL ? -1 : string_index(name, lane_names, lengthof(lane_names));

	if (index >= 0)
		*lane = (Lane) index;
	return index >= 0;
}

bool
answer_is_forbidden(const Answer *answer)
{
	return answer->status == STATUS_DECLINED && answer->decline->kind == DECLINE_FORBIDDEN;
}

void
answer_add_caveat(Answer *answer, const char *code, const char *message)
{
	answer->caveats = caveats_add(answer->caveats, code, message);
}

void
answer_decline(Answer *answer, Decline *decline)
{
	answer->status = STATUS_DECLINED;
	answer->decline = decline;
}

void
answer_clarify(Answer *answer, const char *question, List *options)
{
	answer->status = STATUS_CLARIFY;
	answer->lane = LANE_CLARIFY;
	answer->clarify_question = question;
	answer->clarify_options = options;
}

void
answer_fail(Answer *answer, const char *code, const char *message)
{
	answer->status = STATUS_FAILED;
	answer->failure_code = code;
	answer->failure_message = message;
}

void
answer_note_step(Answer *answer, const char *step, const char *outcome, const Doc *detail)
{
	Doc *note = doc_append(answer->steps, doc_object());

	answer->stage = NULL;
	doc_set_string(note, "step", step);
	doc_set_string(note, "outcome", outcome);
	if (detail != NULL)
		doc_set(note, "detail", detail);
}

instr_time
answer_begin_stage(Answer *answer, const char *step)
{
	answer->stage = step;
	return answer_clock();
}

instr_time
answer_clock(void)
{
	instr_time now;

	INSTR_TIME_SET_CURRENT(now);
	return now;
}

void
answer_note_time(Answer *answer, const char *phase, instr_time since)
{
	const char *earlier = doc_get_text(answer->timings, phase);
	instr_time elapsed = answer_clock();
	double milliseconds;

	INSTR_TIME_SUBTRACT(elapsed, since);
	milliseconds = INSTR_TIME_GET_MILLISEC(elapsed) + (earlier ? strtod(earlier, NULL) : 0);
	doc_set(answer->timings, phase, doc_number(psprintf("%.3f", milliseconds)));
}
