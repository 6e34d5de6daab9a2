/*
 * card.c
 *		The card for each status: first the outcome, then what a reader needs in order to trust it.
 */
#include "postgres.h"

#include "card/card.h"
#include "common/strings.h"

#define DEFAULT_ROWS 50
#define MAX_ALLOWED_SHOWN 12

static int
rows_to_show(const Doc *options)
{
	const Doc *given = doc_get(options, "rows");
	int rows = DEFAULT_ROWS;

	if (given != NULL && (!doc_to_int(given, &rows) || rows < 1))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("option \"rows\" takes a whole number above zero")));
	return rows;
}

static void
draw_reading(Sheet *sheet, const Doc *document)
{
	const Doc *provenance = doc_get(document, "provenance");
	List *reading = phrases_pairs(doc_get(provenance, "reading"), "words", " = ", "means");

	sheet_facts(sheet, "Corrected",
				phrases_pairs(doc_get(provenance, "corrections"), "from", " to ", "to"));
	sheet_fact(sheet, "Words", reading != NIL ? strings_join(reading, "; ") : NULL);
	if (doc_get(document, "question") != NULL)
		sheet_fact(sheet, "Read as", phrase_request(doc_get(document, "request"), false));
}

static void
draw_scope(Sheet *sheet, const Doc *provenance)
{
	sheet_facts(sheet, "Filters", doc_strings(doc_get(provenance, "filters")));
	sheet_fact(sheet, "Period", phrase_period(doc_get(provenance, "period")));
	sheet_fact(sheet, "Against", phrase_period(doc_get(provenance, "compared_with")));
}

static void
draw_answered(Sheet *sheet, const Doc *document, int max_rows)
{
	const Doc *provenance = doc_get(document, "provenance");
	const Doc *rows = doc_get(document, "rows");
	List *figures = figures_read(document);
	List *metrics = phrases_pairs(doc_get(provenance, "metrics"), "name", ": ", "definition");
	bool is_one_number = list_length(figures) == 1 && list_length(doc_items(rows)) == 1 &&
						 figure_has_role(linitial(figures), "metric");

	if (string_equal(doc_get_text(document, "lane"), "generated"))
		sheet_line(sheet, "Generated SQL: review required.");
	sheet_paragraph(sheet, "", headline_write(document, figures));
	sheet_gap(sheet);
	if (figures != NIL && doc_items(rows) != NIL && !is_one_number)
		table_draw(sheet, figures, rows, max_rows);
	sheet_gap(sheet);
	foreach_doc (caveat, doc_get(document, "caveats"))
		sheet_fact(sheet, "Note", doc_get_text(caveat, "message"));
	sheet_gap(sheet);
	draw_reading(sheet, document);
	sheet_facts(sheet, list_length(metrics) == 1 ? "Metric" : "Metrics", metrics);
	sheet_fact(sheet, "Block", doc_get_text(doc_get(provenance, "block"), "description"));
	if (metrics == NIL)
		sheet_facts(sheet, "Tables", doc_strings(doc_get(provenance, "tables")));
	draw_scope(sheet, provenance);
	sheet_facts(sheet, "Rollup", doc_strings(doc_get(provenance, "rollups")));
	sheet_fact(sheet, "Data as of", phrase_instant(doc_get_text(provenance, "data_as_of")));
	sheet_facts(sheet, "Freshness", phrases_feeds(doc_get(provenance, "freshness")));
	sheet_fact(sheet, "Lane", phrase_lane(document));
}

static void
draw_clarify(Sheet *sheet, const Doc *document, bool follows_up)
{
	const Doc *clarify = doc_get(document, "clarify");
	const Doc *options = doc_get(clarify, "options");
	const char *id = doc_get_text(document, "id");

	sheet_paragraph(sheet, "", doc_get_text(clarify, "question"));
	sheet_gap(sheet);
	foreach_doc (option, options)
	{
		sheet_paragraph(sheet, psprintf("%2d. ", foreach_current_index(option) + 1),
						doc_get_text(option, "label"));
		sheet_paragraph(sheet, "    ", doc_get_text(option, "definition"));
	}
	sheet_gap(sheet);
	if (doc_items(options) == NIL)
		return;
	if (follows_up)
		sheet_fact(sheet, "To choose", "SELECT metric_ask('1');");
	else if (id != NULL)
		sheet_facts(
			sheet, "To choose",
			list_make2("SELECT metric_ask('1',", psprintf("'{\"reply_to\": \"%s\"}');", id)));
}

static void
draw_declined(Sheet *sheet, const Doc *document)
{
	const Doc *decline = doc_get(document, "decline");
	const Doc *provenance = doc_get(document, "provenance");
	const char *kind = doc_get_text(decline, "kind");
	const char *instead = phrase_request(doc_get(decline, "suggestion"), true);

	if (instead == NULL)
		instead = string_equal(kind, "stale") || string_equal(kind, "forecast")
					  ? "an earlier period; metric_freshness() shows the last complete day"
					  : "one of the metrics that metric_list() shows";
	sheet_paragraph(sheet, "", psprintf("Declined: %s", kind ? kind : "no kind given"));
	sheet_gap(sheet);
	sheet_paragraph(sheet, "", doc_get_text(decline, "reason"));
	sheet_gap(sheet);
	sheet_fact(sheet, "Ask instead", instead);
	draw_reading(sheet, document);
	draw_scope(sheet, provenance);
	sheet_facts(sheet, "Freshness", phrases_feeds(doc_get(provenance, "freshness")));
}

static void
draw_rejected(Sheet *sheet, const Doc *document)
{
	sheet_line(sheet, "Rejected: the request is not valid.");
	foreach_doc (problem, doc_get(document, "problems"))
	{
		List *allowed = doc_strings(doc_get(problem, "allowed"));
		int more = list_length(allowed) - MAX_ALLOWED_SHOWN;

		sheet_gap(sheet);
		sheet_paragraph(sheet, "- ", doc_get_text(problem, "message"));
		if (allowed != NIL)
			sheet_paragraph(sheet, "  Allowed: ",
							psprintf("%s%s",
									 strings_join(list_truncate(allowed, MAX_ALLOWED_SHOWN), ", "),
									 more > 0 ? psprintf(" and %d more", more) : ""));
	}
	sheet_gap(sheet);
}

static void
draw_failed(Sheet *sheet, const Doc *failure)
{
	const char *code = doc_get_text(failure, "code");

	sheet_paragraph(sheet, "", psprintf("Failed: %s", code ? code : "no code given"));
	sheet_gap(sheet);
	sheet_paragraph(sheet, "", doc_get_text(failure, "message"));
	sheet_gap(sheet);
	sheet_fact(sheet, "Cause", doc_get_text(failure, "detail"));
}

Doc *
card_draw(const Doc *document, const Doc *options, bool follows_up)
{
	const char *status = doc_get_text(document, "status");
	const Doc *provenance = doc_get(document, "provenance");
	const char *sql = doc_get_text(provenance, "sql");
	Sheet *sheet = sheet_create(options);
	int max_rows = rows_to_show(options);

	if (string_equal(status, "answered"))
		draw_answered(sheet, document, max_rows);
	else if (string_equal(status, "clarify"))
		draw_clarify(sheet, document, follows_up);
	else if (string_equal(status, "declined"))
		draw_declined(sheet, document);
	else if (string_equal(status, "rejected"))
		draw_rejected(sheet, document);
	else if (string_equal(status, "failed"))
		draw_failed(sheet, doc_get(document, "failure"));
	else
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("this is not an answer document"),
				 errdetail("It has no \"status\" that an answer can have."),
				 errhint("Pass the result of metric_answer() or metric_query().")));
	sheet_fact(sheet, "Role", phrase_role(provenance));
	sheet_fact(sheet, "Receipt", doc_get_text(document, "id"));
	if (sql != NULL && doc_is_true(doc_get(options, "sql")))
	{
		sheet_gap(sheet);
		sheet_line(sheet, "SQL");
		sheet_code(sheet, sql);
	}
	return sheet->lines;
}
