/*
 * scoring.c
 *		Runs a golden question and its reference SQL. The grading itself is in sql/80_scoring.sql.
 *
 * One owner writes the questions and another may grade them. Neither gains a role by it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"

#include "api/arguments.h"
#include "api/settings.h"
#include "common/catalog.h"
#include "warehouse/loads.h"

typedef struct Trial
{
	Doc *golden; /* its catalog row, with the layer's reader and who loaded it */
	Doc *options;
	Doc *result;
} Trial;

extern Datum metric_answer(PG_FUNCTION_ARGS);

PG_FUNCTION_INFO_V1(metric_agent_golden_answer);
PG_FUNCTION_INFO_V1(metric_agent_golden_rows);

static Doc *
golden_question(const char *id)
{
	Doc *golden;

	access_require_owner();
	golden = doc_at(catalog_run("SELECT g.role, g.question, g.sql, g.now, g.loads,"
								" l.reader, l.loaded_by"
								" FROM metric_agent.golden_questions g, metric_agent.layer l"
								" WHERE to_jsonb(g.id) = $1",
								doc_string(id)),
					0);
	if (golden == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("golden question \"%s\" does not exist", id)));
	return golden;
}

static void
ask(void *argument)
{
	Trial *trial = argument;
	const char *now = doc_get_text(trial->golden, "now");

	if (now != NULL)
		(void) set_config_option("metric_agent.now", now, PGC_USERSET, PGC_S_SESSION,
								 GUC_ACTION_SAVE, true, 0, false);
	trial->result = doc_from_jsonb(DatumGetJsonbP(DirectFunctionCall2(
		metric_answer, CStringGetTextDatum(doc_get_text(trial->golden, "question")),
		JsonbPGetDatum(doc_to_jsonb(trial->options)))));
}

/* The answer document for a golden question, asked as its role, at its clock and feed loads. */
Datum
metric_agent_golden_answer(PG_FUNCTION_ARGS)
{
	Trial trial = {.golden = golden_question(argument_text(fcinfo, 0, "id")),
				   .options = argument_doc(fcinfo, 1, "options")};
	const char *role = doc_get_text(trial.golden, "role");

	loads_assume(layer_current(), doc_get(trial.golden, "loads"));
	PG_TRY();
	{
		access_run_as(role != NULL ? role : GetUserNameFromId(GetUserId(), false), ask, &trial);
	}
	PG_FINALLY();
	{
		loads_assume(NULL, NULL);
	}
	PG_END_TRY();
	PG_RETURN_JSONB_P(doc_to_jsonb(trial.result));
}

/* Reference SQL is not guarded, so it runs as a role that its author and the grader both have. */
static Oid
reference_role(const Doc *golden)
{
	const char *loader = doc_get_text(golden, "loaded_by");
	const char *candidates[] = {doc_get_text(golden, "reader"), loader,
								GetUserNameFromId(GetUserId(), false),
								doc_get_text(golden, "role")};
	Oid author = get_role_oid(loader, true);

	for (size_t i = 0; i < lengthof(candidates) && OidIsValid(author); i++)
	{
		Oid role = candidates[i] != NULL ? get_role_oid(candidates[i], true) : InvalidOid;

		if (OidIsValid(role) && member_can_set_role(author, role) &&
			member_can_set_role(GetUserId(), role))
			return role;
	}
	ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("permission denied to run the reference SQL of role \"%s\"", loader),
					errhint("Load the layer yourself, or join the layer's reader.")));
}

/* The rows of a golden question's reference SQL, as an array of arrays. */
Datum
metric_agent_golden_rows(PG_FUNCTION_ARGS)
{
	Doc *golden = golden_question(argument_text(fcinfo, 0, "id"));
	const char *sql = doc_get_text(golden, "sql");
	Asker *asker = access_current_asker(NULL);
	Rows *rows;

	if (sql == NULL)
		PG_RETURN_NULL();
	asker->warehouse_role = reference_role(golden);
	rows = warehouse_fetch(asker, warehouse_statement(asker, sql), setting_max_rows);
	PG_RETURN_JSONB_P(doc_to_jsonb(rows->rows));
}
