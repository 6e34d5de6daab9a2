/*
 * check.c
 *		The list of checks, and running them.
 */
#include "postgres.h"

#include "access/check.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "common/errors.h"
#include "common/strings.h"
#include "layer/check.h"
#include "warehouse/checks.h"

typedef struct NamedCheck
{
	const char *name;
	void (*run)(Check *check);
} NamedCheck;

/* Earlier checks mark what is broken, so that later ones can pass over it. */
static const NamedCheck checks[] = {
	{"tables", check_tables},
	{"keys", check_keys},
	{"time_spines", check_spines},
	{"feeds", check_feeds},
	{"metrics", check_metrics},
	{"requests", check_requests},
	{"collisions", check_collisions},
	{"near_misses", check_near_misses},
	{"listed_tables", check_listed_tables},
	{"relationships", check_relationships},
	{"blocks", check_blocks},
	{"settling", check_settling},
	{"copies", check_copies},
	{"shipping", check_shipping},
	{"rollups", check_rollups},
	{"policies", check_policies},
};

typedef struct CheckRun
{
	Check *check;
	const NamedCheck *entry;
} CheckRun;

void
check_report(Check *check, Severity severity, const char *object, const char *format, ...)
{
	static const char *const severities[] = {
		[SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
	Doc *row = doc_append(check->findings[severity], doc_array());
	StringInfoData message;
	int needed = 0;

	initStringInfo(&message);
	do
	{
		va_list arguments;

		enlargeStringInfo(&message, needed);
		va_start(arguments, format);
		needed = appendStringInfoVA(&message, format, arguments);
		va_end(arguments);
	} while (needed > 0);
	doc_append(row, doc_string(severities[severity]));
	doc_append(row, doc_string(check->name));
	doc_append(row, doc_string(object));
	doc_append(row, doc_string(message.data));
}

bool
check_attempt(Check *check, const char *object, AttemptFunction function, void *argument)
{
	const ErrorData *error;

	CHECK_FOR_INTERRUPTS();
	error = attempt(function, argument);
	if (error != NULL && error->sqlerrcode == ERRCODE_METRIC_CONTRACT_MISMATCH && error->detail)
		check_report(check, SEVERITY_ERROR, object, "Its SQL does not fit its request. %s",
					 error->detail);
	else if (error != NULL)
		check_report(check, SEVERITY_ERROR, object, "It fails: %s. %s", error->message,
					 error->hint ? error->hint : "Correct the layer or the warehouse.");
	return error == NULL;
}

bool
check_metric_is_broken(const Check *check, Metric *metric)
{
	Reads reads = {0};

	if (check->broken == NIL)
		return false;
	reads_add_metric(&reads, check->layer, metric);
	foreach_ptr (void, thing, check->broken)
	{
		if (list_member_ptr(reads.models, thing) || list_member_ptr(reads.dimensions, thing) ||
			list_member_ptr(reads.entities, thing) || list_member_ptr(reads.metrics, thing))
			return true;
	}
	return false;
}

static void
run_check(void *argument)
{
	const CheckRun *run = argument;

	run->entry->run(run->check);
}

Doc *
check_layer(const char *name)
{
	Check check = {.findings = {doc_array(), doc_array(), doc_array()}};
	Doc *rows = doc_array();
	List *names = NIL;

	access_require_owner();
	check.asker = access_current_asker(NULL);
	check.layer = check.asker->layer;
	for (size_t i = 0; i < lengthof(checks); i++)
	{
		check.name = checks[i].name;
		names = strings_append(names, check.name);
		if (name == NULL || strcmp(name, check.name) == 0)
			check_attempt(&check, NULL, run_check, &(CheckRun){&check, &checks[i]});
	}
	if (name != NULL && !strings_contain(names, name))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("there is no check \"%s\"", name),
				errhint("The checks are %s.", strings_prose(names, "and")));
	for (size_t i = 0; i < lengthof(check.findings); i++)
		rows->items = list_concat(rows->items, check.findings[i]->items);
	return rows;
}
