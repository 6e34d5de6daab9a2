/*
 * arguments.c
 *		Reading arguments and returning sets, for the entry points.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "api/arguments.h"

#define MAX_REQUEST_BYTES (1024 * 1024)

Datum
argument_datum(FunctionCallInfo fcinfo, int position, const char *name)
{
	if (PG_ARGISNULL(position))
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be null", name)));
	return PG_GETARG_DATUM(position);
}

char *
argument_text(FunctionCallInfo fcinfo, int position, const char *name)
{
	return TextDatumGetCString(argument_datum(fcinfo, position, name));
}

Doc *
argument_doc(FunctionCallInfo fcinfo, int position, const char *name)
{
	return doc_from_jsonb(DatumGetJsonbP(argument_datum(fcinfo, position, name)));
}

Doc *
argument_request(FunctionCallInfo fcinfo, int position)
{
	if (toast_raw_datum_size(argument_datum(fcinfo, position, "request")) > MAX_REQUEST_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("request is larger than %d bytes", MAX_REQUEST_BYTES),
						errhint("Filter on a range or a dimension instead of a long list.")));
	return argument_doc(fcinfo, position, "request");
}

Doc *
argument_options(FunctionCallInfo fcinfo, int position)
{
	return PG_ARGISNULL(position) ? NULL : argument_doc(fcinfo, position, "options");
}

static Datum
cell_to_datum(const Doc *cell, Oid type)
{
	ArrayBuildState *array;
	Oid function;
	Oid parameter;

	if (!doc_is(cell, DOC_ARRAY))
	{
		getTypeInputInfo(type, &function, &parameter);
		return OidInputFunctionCall(function, unconstify(char *, cell->text), parameter, -1);
	}
	array = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	foreach_ptr (const char, text, doc_strings(cell))
		accumArrayResult(array, CStringGetTextDatum(text), false, TEXTOID, CurrentMemoryContext);
	return makeArrayResult(array, CurrentMemoryContext);
}

Datum
return_rows(FunctionCallInfo fcinfo, const Doc *rows)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	Datum *values;
	bool *nulls;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	values = palloc(set->setDesc->natts * sizeof(Datum));
	nulls = palloc(set->setDesc->natts * sizeof(bool));
	foreach_doc (row, rows)
	{
		for (int i = 0; i < set->setDesc->natts; i++)
		{
			const Doc *cell = doc_is(row, DOC_ARRAY) ? doc_at(row, i) : row;

			nulls[i] = doc_is_null(cell);
			values[i] = nulls[i] ? (Datum) 0
								 : cell_to_datum(cell, TupleDescAttr(set->setDesc, i)->atttypid);
		}
		tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
	}
	return (Datum) 0;
}

Datum
return_listing(FunctionCallInfo fcinfo, CallWork work, const Doc *argument)
{
	Answer *answer = call_begin(NULL, NULL);

	call_attempt(answer, work, argument);
	call_require_answer(answer);
	return return_rows(fcinfo, doc_get(answer->evidence, "rows"));
}
