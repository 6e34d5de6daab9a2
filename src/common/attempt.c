/*
 * attempt.c
 *		Turning an error into a value, as PL/pgSQL's exception blocks do.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/resowner.h"

#include "common/attempt.h"

ErrorData *
attempt(AttemptFunction function, void *argument)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		function(argument);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;

	if (error != NULL && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	return error;
}

const char *
attempt_problem(AttemptFunction function, void *argument)
{
	ErrorData *error = attempt(function, argument);

	if (error == NULL)
		return NULL;
	return psprintf("%c%s.%s%s", pg_ascii_toupper(error->message[0]), error->message + 1,
					error->hint ? " " : "", error->hint ? error->hint : "");
}
