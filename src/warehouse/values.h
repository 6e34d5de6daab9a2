/*
 * values.h
 *		The value index: which values a categorical dimension has, among the asker's rows.
 */
#ifndef METRIC_AGENT_VALUES_H
#define METRIC_AGENT_VALUES_H

#include "access/access.h"

typedef struct ValueSet
{
	List *values;	   /* strings, sorted; NIL if there are too many to hold */
	bool is_complete;  /* false if there are: use values_find */
	uint64 generation; /* changes whenever the values may have; keys what is derived from them */
} ValueSet;

typedef enum ValueStatus
{
	VALUE_FOUND,
	VALUE_MISSING,
	VALUE_FORBIDDEN /* outside the asker's rows, or the asker may not learn whether it is */
} ValueStatus;

/*
 * Valid until the call ends. Once warm it runs no statement, and is as new as the last load that
 * this backend has seen. A dimension that cannot be read has no values and is not complete.
 */
extern const ValueSet *values_of(Asker *asker, Dimension *dimension);

/*
 * The values outside the asker's rows that it may know to exist, so that a question naming one is
 * forbidden and not misread. Never shown to anyone.
 */
extern const ValueSet *values_withheld(Asker *asker, Dimension *dimension);

/*
 * Looks for a value of the dimension or entity that a route ends at, asking the warehouse on a
 * miss. *matches gets the value as stored; failing that, those that differ from it only in case.
 * Text that is not of the column's type is missing, not an error.
 */
extern ValueStatus values_find(Asker *asker, const Route *route, const char *text, List **matches);

/*
 * For a word that no set had: reads the feeds' load times, and returns whether any has moved, in
 * which case values_of may now know the word.
 */
extern bool values_recheck(Asker *asker);

/* Fills the index. Returns how many dimensions it holds in full. */
extern int values_refresh(Asker *asker);

#endif
