/*
 * outcome.c
 *		Declines and caveats.
 */
#include "postgres.h"

#include "common/errors.h"
#include "common/outcome.h"
#include "common/strings.h"

static const char *const decline_names[] = {
	[DECLINE_NOT_IN_DATA] = "not_in_data",	   [DECLINE_FORECAST] = "forecast",
	[DECLINE_NO_DEFINITION] = "no_definition", [DECLINE_STALE] = "stale",
	[DECLINE_FORBIDDEN] = "forbidden",
};

Decline *
decline_make(DeclineKind kind, const char *reason)
{
	Decline *decline = palloc0(sizeof(Decline));

	decline->kind = kind;
	decline->reason = reason;
	return decline;
}

const char *
decline_kind_name(DeclineKind kind)
{
	return decline_names[kind];
}

bool
decline_kind_from_name(const char *name, DeclineKind *kind)
{
	int index = string_index(name, decline_names, lengthof(decline_names));

	if (index >= 0)
		*kind = (DeclineKind) index;
	return index >= 0;
}

int
decline_sqlstate(DeclineKind kind)
{
	static const int sqlstates[] = {
		[DECLINE_NOT_IN_DATA] = ERRCODE_METRIC_NOT_IN_DATA,
		[DECLINE_FORECAST] = ERRCODE_METRIC_FORECAST,
		[DECLINE_NO_DEFINITION] = ERRCODE_METRIC_NO_DEFINITION,
		[DECLINE_STALE] = ERRCODE_METRIC_STALE,
		[DECLINE_FORBIDDEN] = ERRCODE_METRIC_FORBIDDEN,
	};

	return sqlstates[kind];
}

List *
caveats_add(List *caveats, const char *code, const char *message)
{
	Caveat *caveat;

	foreach_ptr (Caveat, existing, caveats)
	{
		if (string_equal(existing->message, message))
			return caveats;
	}
	caveat = palloc(sizeof(Caveat));
	*caveat = (Caveat){code, message};
	return lappend(caveats, caveat);
}
