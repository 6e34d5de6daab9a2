/*
 * reader.h
 *		The best readings of a question.
 */
#ifndef METRIC_AGENT_READER_H
#define METRIC_AGENT_READER_H

#include "question/parse.h"
#include "question/question.h"

/* A reading that accounts for every word. */
typedef struct Candidate
{
	Parse *parse;
	Doc *request;
} Candidate;

typedef struct Findings
{
	Question *question;
	Parse *best;	  /* complete or not */
	List *rivals;	  /* Parse: those as good as it, itself included */
	Decline *decline; /* final, or NULL */
	List *candidates; /* none if some word has no place */
	bool is_certain;  /* there is one candidate, and it needs no confirming */
	bool lacks_metric;
} Findings;

/* reader.c. earlier is the request that the question may be changing, or NULL. */
extern Question *reader_prepare(Asker *asker, const char *text);
extern Findings *reader_read(Question *question, const Doc *earlier);

/* follow_up.c */
extern const Doc *follow_up_base(const Doc *previous);
extern bool follow_up_is_signalled(const Parse *parse);
extern Doc *follow_up_merge(Parse *parse, const Doc *earlier, const Doc *change);
extern const char *follow_up_objection(const Parse *parse, const Doc *earlier, const Doc *merged);
extern int follow_up_year(const Doc *earlier);
extern const Doc *follow_up_chosen_option(const Question *question, const Doc *previous);

/* ask_back.c: a question back with the candidates that can be answered, or else a decline */
extern bool ask_back(Answer *answer, const Findings *findings);

/* reading.c */
extern Reading *reading_from_findings(const Findings *findings);
extern Decline *reading_decline(const Findings *findings, const Reading *reading);

#endif
