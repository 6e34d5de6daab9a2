/*
 * outcome.h
 *		What any stage can say about a request, short of rows: declines, caveats and problems.
 */
#ifndef METRIC_AGENT_OUTCOME_H
#define METRIC_AGENT_OUTCOME_H

#include "common/doc.h"

typedef enum DeclineKind
{
	DECLINE_NOT_IN_DATA,
	DECLINE_FORECAST,
	DECLINE_NO_DEFINITION,
	DECLINE_STALE,
	DECLINE_FORBIDDEN
} DeclineKind;

typedef struct Decline
{
	DeclineKind kind;
	const char *reason; /* whole sentences */
	Doc *suggestion;	/* the nearest answerable request, or NULL */
} Decline;

typedef struct Caveat
{
	const char *code;
	const char *message;
} Caveat;

typedef struct Problem
{
	const char *code;
	const char *message;
	List *allowed;		 /* strings that would do in its place */
	const char *subject; /* the name or key at fault, as the request wrote it */
} Problem;

extern Decline *decline_make(DeclineKind kind, const char *reason);
extern const char *decline_kind_name(DeclineKind kind);
extern bool decline_kind_from_name(const char *name, DeclineKind *kind);
extern int decline_sqlstate(DeclineKind kind);

/* Adds a caveat to a list, unless the list already has the same one. */
extern List *caveats_add(List *caveats, const char *code, const char *message);

#endif
