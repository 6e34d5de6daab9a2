/*
 * explain.c
 *		How an answer came about, in seven parts, from its receipt alone.
 *
 * So it tells what happened then, whatever has become of the layer since.
 */
#include "postgres.h"

#include "card/card.h"
#include "common/strings.h"

typedef struct Story
{
	Sheet *sheet;
	const Doc *receipt;
	const Doc *document;
	const Doc *provenance;
} Story;

static const char *
outcome_in_words(const Doc *document)
{
	const char *status = doc_get_text(document, "status");
	const char *kind = doc_get_text(doc_get(document, "decline"), "kind");
	const char *code = doc_get_text(doc_get(document, "failure"), "code");

	return kind || code ? psprintf("%s (%s)", status, kind ? kind : code) : status;
}

static void
tell_plan(const Story *story)
{
	Sheet *sheet = story->sheet;

	sheet_fact(sheet, "Question", doc_get_text(story->document, "question"));
	sheet_fact(sheet, "Outcome", outcome_in_words(story->document));
	sheet_fact(sheet, "Lane", phrase_lane(story->document));
	sheet_fact(sheet, "Reading", phrase_request(doc_get(story->document, "request"), false));
	sheet_facts(sheet, "Corrected",
				phrases_pairs(doc_get(story->provenance, "corrections"), "from", " to ", "to"));
	sheet_facts(sheet, "Filters", doc_strings(doc_get(story->provenance, "filters")));
	sheet_fact(sheet, "Period", phrase_period(doc_get(story->provenance, "period")));
	sheet_fact(sheet, "Against", phrase_period(doc_get(story->provenance, "compared_with")));
	sheet_fact(sheet, "Follows", doc_get_text(story->receipt, "derived_from"));
}

static void
tell_request(const Story *story)
{
	const Doc *request = doc_get(story->document, "request");
	const Doc *parameters = doc_get(doc_get(story->provenance, "block"), "parameters");

	if (request != NULL)
		sheet_code(story->sheet, doc_to_text(request));
	if (doc_items(parameters) != NIL)
		sheet_fact(story->sheet, "Parameters", doc_to_text(parameters));
}

static void
tell_sql(const Story *story)
{
	if (string_equal(doc_get_text(story->provenance, "sql_lane"), "generated"))
		sheet_paragraph(story->sheet, "",
						"Generated, not compiled from the layer: review required.");
	sheet_code(story->sheet, doc_get_text(story->provenance, "sql"));
}

static void
tell_lineage(const Story *story)
{
	Sheet *sheet = story->sheet;
	const Doc *lineage = doc_get(story->receipt, "lineage");
	const Doc *tables = doc_get(story->provenance, "tables");
	List *joins = NIL;

	sheet_facts(sheet, "Metrics",
				phrases_pairs(doc_get(story->provenance, "metrics"), "name", ": ", "definition"));
	sheet_facts(sheet, "Built on", doc_strings(doc_get(lineage, "inputs")));
	sheet_facts(sheet, "Dimensions", doc_strings(doc_get(lineage, "dimensions")));
	sheet_facts(sheet, "Models",
				phrases_pairs(doc_get(lineage, "models"), "name", ", fed by ", "feed"));
	sheet_facts(sheet, "Tables", doc_strings(tables ? tables : doc_get(lineage, "tables")));
	foreach_doc (join, doc_get(story->provenance, "joins"))
		joins =
			strings_append(joins, psprintf("%s = %s (%s)", doc_get_text(join, "from"),
										   doc_get_text(join, "to"), doc_get_text(join, "status")));
	sheet_facts(sheet, "Joins", joins);
}

static void
tell_fingerprints(const Story *story)
{
	static const char *const subjects[] = {"request", "frame", "sql", "result"};
	List *lines = NIL;

	for (size_t i = 0; i < lengthof(subjects); i++)
	{
		const char *fingerprint =
			doc_get_text(story->receipt, psprintf("%s_fingerprint", subjects[i]));

		if (fingerprint != NULL)
			lines = strings_append(lines, psprintf("%-8s%.16s", subjects[i], fingerprint));
	}
	sheet_facts(story->sheet, "SHA-256", lines);
}

static void
tell_trust(const Story *story)
{
	Sheet *sheet = story->sheet;
	const Doc *provenance = story->provenance;
	const Doc *block = doc_get(provenance, "block");
	const char *certifier = doc_get_text(block, "certified_by");
	const char *certified_at = phrase_instant(doc_get_text(block, "certified_at"));

	sheet_fact(sheet, "Role", phrase_role(provenance));
	sheet_facts(sheet, "Row filters", doc_strings(doc_get(provenance, "row_filters")));
	sheet_fact(sheet, "Asked at", phrase_instant(doc_get_text(story->receipt, "created_at")));
	sheet_fact(sheet, "Layer", doc_get_text(provenance, "layer_version"));
	if (certifier != NULL && certified_at != NULL)
		sheet_fact(sheet, "Certified", psprintf("by %s, %s", certifier, certified_at));
	sheet_facts(sheet, "Hints", doc_strings(doc_get(provenance, "hints")));
	sheet_facts(sheet, "Rollup", doc_strings(doc_get(provenance, "rollups")));
	sheet_fact(sheet, "Data as of", phrase_instant(doc_get_text(provenance, "data_as_of")));
	sheet_facts(sheet, "Freshness", phrases_feeds(doc_get(provenance, "freshness")));
	sheet_facts(sheet, "Caveats",
				phrases_pairs(doc_get(story->document, "caveats"), "code", ": ", "message"));
	tell_fingerprints(story);
}

/* Problems belong to the last part. */
static const char *
step_in_words(const Doc *step)
{
	const Doc *detail = doc_get(step, "detail");
	List *facts = NIL;

	foreach_doc (fact, doc_is(detail, DOC_OBJECT) ? detail : NULL)
	{
		if (strcmp(fact->key, "problems") != 0 && !doc_is_null(fact))
			facts = strings_append(
				facts, psprintf("%s %s", fact->key, fact->text ? fact->text : doc_to_text(fact)));
	}
	return psprintf("%s: %s%s", doc_get_text(step, "step"), doc_get_text(step, "outcome"),
					facts != NIL ? psprintf(" (%s)", strings_join(facts, ", ")) : "");
}

static void
tell_steps(const Story *story)
{
	List *times = NIL;

	foreach_doc (step, doc_get(story->receipt, "steps"))
		sheet_paragraph(story->sheet, psprintf("%2d. ", foreach_current_index(step) + 1),
						step_in_words(step));
	foreach_doc (phase, doc_get(story->document, "timings"))
		times = strings_append(times, psprintf("%s=%s", phase->key, phase->text));
	sheet_fact(story->sheet,
			   doc_is_true(doc_get(story->receipt, "is_cold")) ? "Time, cold" : "Time",
			   strings_join(times, " "));
}

static void
tell_trouble(const Story *story)
{
	Sheet *sheet = story->sheet;
	const Doc *decline = doc_get(story->document, "decline");
	const Doc *failure = doc_get(story->document, "failure");
	const Doc *suggestion = doc_get(decline, "suggestion");
	bool is_answered = string_equal(doc_get_text(story->document, "status"), "answered");
	bool was_refused = false;

	foreach_doc (step, doc_get(story->receipt, "steps"))
	{
		List *problems =
			phrases_pairs(doc_get(doc_get(step, "detail"), "problems"), "code", ": ", "message");

		sheet_facts(sheet, psprintf("Step %d", foreach_current_index(step) + 1), problems);
		was_refused |= problems != NIL;
	}
	if (was_refused && is_answered)
		sheet_fact(sheet, "Repair", "A later attempt passed.");
	sheet_fact(sheet, "Asked back", doc_get_text(doc_get(story->document, "clarify"), "question"));
	sheet_fact(sheet, "Declined", doc_get_text(decline, "reason"));
	if (!is_answered)
		sheet_facts(sheet, "Unplaced", doc_strings(doc_get(story->receipt, "unplaced")));
	sheet_fact(sheet, "Suggested", suggestion ? doc_to_text(suggestion) : NULL);
	sheet_fact(sheet, "Failed", doc_get_text(failure, "message"));
	sheet_fact(sheet, "Cause", doc_get_text(failure, "detail"));
}

static void
tell_part(const Story *story, const char *title, void (*tell)(const Story *story))
{
	int lines;

	sheet_gap(story->sheet);
	sheet_line(story->sheet, title);
	lines = list_length(doc_items(story->sheet->lines));
	tell(story);
	if (list_length(doc_items(story->sheet->lines)) == lines)
		sheet_line(story->sheet, "None.");
}

Doc *
explain_draw(const Doc *receipt, const Doc *options)
{
	const Doc *document = doc_get(receipt, "document");
	Story story = {sheet_create(options), receipt, document, doc_get(document, "provenance")};

	tell_part(&story, "== Plan", tell_plan);
	tell_part(&story, "== Request", tell_request);
	tell_part(&story, "== Compiled SQL", tell_sql);
	tell_part(&story, "== Lineage", tell_lineage);
	tell_part(&story, "== Trust and evidence", tell_trust);
	tell_part(&story, "== Actual steps", tell_steps);
	tell_part(&story, "== Failure and repair", tell_trouble);
	return story.sheet->lines;
}
