/*
 * layer.c
 *		The commands "load", "check" and "score".
 *
 * The last two load the files in a transaction that never commits, so askers go on with the layer
 * that they had.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/client.h"

static void
log_in(const Invocation *invocation)
{
	database_open(&invocation->login);
	database_find_extension();
}

static void
load(const char *documents, json_object *options, const char *verb)
{
	(void) database_print(
		stdout, database_query("SELECT $3 || ' ' || string_agg(kind || ': ' || count, ', ') || '.'"
							   " FROM @.metric_load($1, $2) WHERE count > 0",
							   documents, json_text(options), verb, NULL));
}

ExitStatus
command_load(const Invocation *invocation)
{
	char *documents;

	log_in(invocation);
	documents = files_read_layer(invocation->operand);
	load(documents, invocation->options, "Loaded");
	free(documents);
	return EXIT_OK;
}

/* Prints the first column, and counts the rows whose second is true. */
static int
print_and_count(PGresult *result)
{
	int count = 0;

	for (int row = 0; row < PQntuples(result); row++)
		count += *PQgetvalue(result, row, 1) == 't';
	(void) database_print(stdout, result);
	return count;
}

/* Rolled back, so that the questions leave no receipts among those of real askers. */
static char *
present_meanings(void)
{
	char *meanings;

	PQclear(database_query("BEGIN READ ONLY", NULL));
	meanings = database_value("SELECT metric_agent.meanings()", NULL);
	PQclear(database_query("ROLLBACK", NULL));
	return meanings;
}

/* Leaves the trial's transaction open, and returns how many problems the files have. */
static int
begin_trial(const Invocation *invocation)
{
	char *documents = files_read_layer(invocation->operand);
	char *before = present_meanings();

	PQclear(database_query("BEGIN", NULL));
	load(documents, invocation->options, "Read");
	if (database_print(
			stdout, database_query("SELECT metric_agent.changed_meanings($1)", before, NULL)) == 0)
		puts("No metric or stored question would change its meaning.");
	free(before);
	free(documents);
	return print_and_count(database_query("SELECT format('%s: %s: %s', severity, object, message),"
										  " severity = 'error' FROM @.metric_check()"
										  " WHERE severity IN ('error', 'warning')",
										  NULL));
}

static ExitStatus
end_trial(int problems)
{
	PQclear(database_query("ROLLBACK", NULL));
	printf("%d %s. Nothing was loaded.\n", problems, problems == 1 ? "problem" : "problems");
	return problems == 0 ? EXIT_OK : EXIT_PROBLEM;
}

ExitStatus
command_check(const Invocation *invocation)
{
	log_in(invocation);
	return end_trial(begin_trial(invocation));
}

static char *
read_baseline(const char *path)
{
	char *text = files_read(path);
	json_object *outcomes = json_tokener_parse(text);

	if (!json_object_is_type(outcomes, json_type_object))
		fail(EXIT_PROBLEM, "\"%s\" is not a baseline; make one with score --save", path);
	json_object_put(outcomes);
	return text;
}

/* Through a second file, so that a failure leaves the earlier baseline whole. */
static void
save_baseline(const char *path, const char *grades)
{
	char *outcomes =
		database_value("SELECT jsonb_pretty(jsonb_object_agg(g ->> 'id', g -> 'outcome'))"
					   " FROM jsonb_array_elements($1) AS g",
					   grades, NULL);
	char *draft = text_format("%s.new", path);
	FILE *file = fopen(draft, "w");

	if (file == NULL || fprintf(file, "%s\n", outcomes) < 0 || fclose(file) != 0 ||
		rename(draft, path) != 0)
		fail(EXIT_PROBLEM, "could not write \"%s\": %s", path, strerror(errno));
	free(draft);
	free(outcomes);
}

/* Returns how many answers are wrong now and were not in the baseline, which may be JSON's null. */
static int
report_grades(const char *grades, const char *baseline)
{
	int newly_wrong = print_and_count(database_query(
		"SELECT format('%s%s %s%s: %s', CASE WHEN is_new THEN 'newly ' END, outcome, id,"
		"              ' (was ' || nullif(was, outcome) || ')', question),"
		"       is_new AND outcome = 'wrong'"
		" FROM jsonb_to_recordset($1) AS g (id text, outcome text, question text),"
		"      LATERAL (SELECT $2::jsonb ->> id) AS b (was),"
		"      LATERAL (SELECT $2 <> 'null' AND was IS DISTINCT FROM outcome) AS n (is_new)"
		" WHERE outcome <> 'correct' OR was <> outcome",
		grades, baseline, NULL));

	(void) database_print(
		stdout, database_query(
					"SELECT 'Graded ' || sum(n) || ': ' ||"
					"       string_agg(n || ' ' || outcome, ', ' ORDER BY n DESC, outcome) || '.'"
					" FROM (SELECT outcome, count(*) AS n"
					"       FROM jsonb_to_recordset($1) AS g (outcome text) GROUP BY 1) AS t",
					grades, NULL));
	return newly_wrong;
}

ExitStatus
command_score(const Invocation *invocation)
{
	const char *split = json_member_text(invocation->settings, "split");
	const char *baseline_path = json_member_text(invocation->settings, "baseline");
	const char *save_path = json_member_text(invocation->settings, "save");
	char *baseline;
	char *grades;
	int problems;

	log_in(invocation);
	baseline = baseline_path != NULL ? read_baseline(baseline_path) : text_format("null");
	problems = begin_trial(invocation);
	grades = database_value(
		"SELECT jsonb_agg(jsonb_build_object('id', id, 'outcome', outcome, 'question', question))"
		" FROM @.metric_grade(nullif($1, ''))",
		split != NULL ? split : "", NULL);
	problems += report_grades(grades, baseline);

	/* A run that fails must not become the baseline that lets the next one pass. */
	if (save_path != NULL && problems == 0)
		save_baseline(save_path, grades);
	else if (save_path != NULL)
		printf("The baseline was not saved, as there are problems.\n");
	free(grades);
	free(baseline);
	return end_trial(problems);
}
