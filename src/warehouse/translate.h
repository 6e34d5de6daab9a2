/*
 * translate.h
 *		A statement over foreign tables, in the names that their server uses.
 */
#ifndef METRIC_AGENT_TRANSLATE_H
#define METRIC_AGENT_TRANSLATE_H

#include "access/tupdesc.h"

typedef struct Translation
{
	const char *sql; /* or NULL */
	TupleDesc columns;
	const char *obstacle; /* why there is no SQL: a phrase */
} Translation;

/* Raises as the parser and the executor would if the current role may not run the statement. */
extern Translation translate_for_server(const char *sql, Oid server);

#endif
