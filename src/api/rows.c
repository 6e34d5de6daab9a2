/*
 * rows.c
 *		A request's result as typed rows: metric_rows, and the views of metric_create_view.
 *
 * A view holds only its request. Each read is a run of its own, as whoever reads, so policies and
 * freshness are those of that moment.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"

#include "answer/call.h"
#include "answer/spool.h"
#include "api/arguments.h"
#include "common/strings.h"

PG_FUNCTION_INFO_V1(metric_rows);
PG_FUNCTION_INFO_V1(metric_agent_view_rows);
PG_FUNCTION_INFO_V1(metric_create_view);

static Answer *
run_into_spool(Doc *request)
{
	Answer *answer = call_begin_request(request);

	answer->lanes = LANE_BIT(LANE_SEMANTIC);
	answer->spool = spool_create();
	(void) call_run(answer, answer_run_request, answer->request);
	call_require_answer(answer);
	return answer;
}

static ReturnSetInfo *
begin_typed_set(FunctionCallInfo fcinfo)
{
	if (get_call_result_type(fcinfo, NULL, NULL) != TYPEFUNC_COMPOSITE)
		ereport(ERROR,
				(errcode(ERRCODE_SYNTAX_ERROR), errmsg("metric_rows needs a column list"),
				 errhint("Write SELECT * FROM metric_rows(...) AS answer(name type, ...).")));
	InitMaterializedSRF(fcinfo, 0);
	return (ReturnSetInfo *) fcinfo->resultinfo;
}

/* A metric's integers are declared numeric, so that a later definition is not rounded to fit. */
static List *
column_definitions(const Answer *answer)
{
	List *definitions = NIL;

	foreach_ptr (OutputColumn, column, answer->frame->columns)
	{
		Oid type = list_nth_oid(answer->rows->types, foreach_current_index(column));

		if (column->metric != NULL && (type == INT2OID || type == INT4OID || type == INT8OID))
			type = NUMERICOID;
		definitions = strings_append(definitions, psprintf("%s %s", quote_identifier(column->name),
														   format_type_with_typemod(type, -1)));
	}
	return definitions;
}

static void
notify_caveats(const Answer *answer)
{
	foreach_ptr (Caveat, caveat, answer->caveats)
		ereport(NOTICE, (errmsg("%s: %s", caveat->code, caveat->message)));
}

Datum
metric_rows(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = begin_typed_set(fcinfo);
	Answer *answer = run_into_spool(argument_request(fcinfo, 0));

	if (set->setDesc->natts != list_length(answer->rows->names))
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("the column list does not have as many columns as the answer"),
				 errhint("Write AS answer(%s).", strings_join(column_definitions(answer), ", "))));
	spool_deliver(answer->spool, set->setDesc->natts, NIL, set->setDesc, set->setResult);
	notify_caveats(answer);
	return (Datum) 0;
}

static Const *
data_as_of(const Answer *answer)
{
	const Doc *time = answer->freshness->data_as_of;

	if (doc_is_null(time))
		return makeNullConst(TIMESTAMPTZOID, -1, InvalidOid);
	return makeConst(TIMESTAMPTZOID, -1, InvalidOid, sizeof(TimestampTz),
					 DirectFunctionCall3(timestamptz_in, CStringGetDatum(time->text),
										 ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)),
					 false, FLOAT8PASSBYVAL);
}

static Const *
caveats_in_one(const Answer *answer)
{
	List *messages = NIL;

	foreach_ptr (Caveat, caveat, answer->caveats)
		messages = strings_append(messages, caveat->message);
	return makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(strings_join(messages, " ")),
					 messages == NIL, false);
}

/* A saved query can come to have other columns than it had when the view was made. */
static bool
has_view_columns(const Answer *answer, TupleDesc shape, int extras)
{
	if (shape->natts != list_length(answer->rows->names) + extras)
		return false;
	foreach_ptr (const char, name, answer->rows->names)
	{
		const char *declared = NameStr(TupleDescAttr(shape, foreach_current_index(name))->attname);

		if (strncmp(name, declared, strlen(name) < NAMEDATALEN ? NAMEDATALEN : strlen(declared)) !=
			0)
			return false;
	}
	return true;
}

Datum
metric_agent_view_rows(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = begin_typed_set(fcinfo);
	List *extras = doc_strings(doc_from_datum(PG_GETARG_DATUM(1), false, TEXTARRAYOID));
	Answer *answer = run_into_spool(argument_request(fcinfo, 0));
	List *constants = NIL;

	if (strings_contain(extras, "data_as_of"))
		constants = lappend(constants, data_as_of(answer));
	if (strings_contain(extras, "caveats"))
		constants = lappend(constants, caveats_in_one(answer));
	else
		notify_caveats(answer);
	if (!has_view_columns(answer, set->setDesc, list_length(constants)))
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("the view's request no longer gives the view's columns"),
						errhint("Drop the view, and make it again with metric_create_view().")));
	spool_deliver(answer->spool, list_length(answer->rows->names), constants, set->setDesc,
				  set->setResult);
	return (Datum) 0;
}

static void
check_view_options(const Doc *options)
{
	static const char *const names[] = {"caveats", "data_as_of", "replace"};
	bool is_valid = doc_is_null(options) || doc_is(options, DOC_OBJECT);

	foreach_doc (option, options)
		is_valid &=
			doc_is(option, DOC_BOOL) && string_index(option->key, names, lengthof(names)) >= 0;
	if (!is_valid)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("%s is not a valid set of options for a view", doc_to_text(options)),
				 errhint("The options are caveats, data_as_of and replace, each true or false.")));
}

static void
execute(const char *sql)
{
	int status;

	SPI_connect();
	status = SPI_execute(sql, false, 0);
	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(status));
	SPI_finish();
}

static void
define_view(const char *view, const Doc *request, const Answer *answer, const Doc *options)
{
	List *columns = column_definitions(answer);
	List *extras = NIL;

	if (doc_is_true(doc_get(options, "data_as_of")))
	{
		extras = strings_append(extras, "data_as_of");
		columns = strings_append(columns, "data_as_of pg_catalog.timestamptz");
	}
	if (doc_is_true(doc_get(options, "caveats")))
	{
		extras = strings_append(extras, "caveats");
		columns = strings_append(columns, "caveats pg_catalog.text");
	}
	execute(psprintf(
		"CREATE %s VIEW %s AS SELECT * FROM metric_agent.view_rows(%s, '{%s}') AS answer(%s)",
		doc_is_true(doc_get(options, "replace")) ? "OR REPLACE" : "", view,
		quote_literal_cstr(doc_to_text(request)), strings_join(extras, ","),
		strings_join(columns, ", ")));
}

/* Comments are public, so they hold nothing from the layer, such as a definition. */
static void
comment_on_columns(const char *view, const Answer *answer)
{
	foreach_doc (column, document_columns(answer))
	{
		const Doc *additive = doc_get(column, "additive");

		if (additive != NULL)
			execute(psprintf(
				"COMMENT ON COLUMN %s.%s IS %s", view,
				quote_identifier(doc_get_text(column, "name")),
				doc_is_true(additive)
					? "NULL"
					: "'Do not sum or average this across rows. For a total, ask for it.'"));
	}
}

Datum
metric_create_view(PG_FUNCTION_ARGS)
{
	List *name = textToQualifiedNameList(cstring_to_text(argument_text(fcinfo, 0, "name")));
	Doc *request = argument_request(fcinfo, 1);
	Doc *options = argument_options(fcinfo, 2);
	RangeVar *target = makeRangeVarFromNameList(name);
	Oid schema = RangeVarGetCreationNamespace(target);
	const char *view = quote_qualified_identifier(get_namespace_name(schema), target->relname);
	Answer *answer;

	/* It is run once, since only the warehouse can tell the columns' types. */
	check_view_options(options);
	answer = run_into_spool(doc_copy(request));
	spool_free(answer->spool);
	define_view(view, request, answer, options);
	comment_on_columns(view, answer);
	PG_RETURN_OID(get_relname_relid(target->relname, schema));
}
