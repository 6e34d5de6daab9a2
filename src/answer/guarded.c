/*
 * guarded.c
 *		Gives a guarded statement what a frame gives a compiled one: freshness, provenance, and a
 *		meaning for an empty result.
 */
#include "postgres.h"

#include "answer/call.h"
#include "answer/guarded.h"
#include "answer/result.h"
#include "common/catalog.h"
#include "common/strings.h"
#include "model/chat.h"

Verdict
guarded_check(Answer *answer, const GuardRequest *request)
{
	instr_time start = answer_clock();
	Verdict verdict = statement_guard(request);
	Doc *detail = doc_object();

	answer_note_time(answer, "guard_ms", start);

	/* A block's text may name what this role is not to see. */
	if (request->author == AUTHOR_OWNER)
		return verdict;
	doc_set_string(detail, "sql", request->sql);
	doc_set(detail, "problems", chat_problems_to_doc(verdict.problems));
	answer_note_step(answer, "guard", verdict.problems == NIL ? "accepted" : "refused", detail);
	return verdict;
}

static List *
feeds_of(const List *tables)
{
	List *feeds = NIL;

	foreach_ptr (ListedTable, table, tables)
	{
		if (table->feed != NULL)
			feeds = list_append_unique_ptr(feeds, table->feed);
	}
	return feeds;
}

List *
guarded_cut_period(Answer *answer, const Reading *reading, const List *tables)
{
	Timestamp end = DT_NOEND;
	List *cut;

	if (!string_equal(doc_get_text(reading->placed, "completeness"), "latest_complete"))
		return reading->period;
	foreach_ptr (Feed, feed, feeds_of(tables))
		end = Min(end, freshness_feed_settled_until(answer->asker, feed));
	cut = ranges_intersect(reading->period, ranges_make(DT_NOBEGIN, end));
	if (cut == NIL || end >= ranges_span(reading->period).end)
		return reading->period;
	answer_add_caveat(answer, "latest_complete",
					  psprintf("The period ends on %s, the last complete day.",
							   calendar_day_text(calendar_last_day(end))));
	return cut;
}

static int
settling_days(const Layer *layer, const ListedTable *table)
{
	int days = 0;

	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric->kind == METRIC_SIMPLE && metric->measure.model == table->model)
			days = Max(days, metric->settling_days);
	}
	return days;
}

/* Rows that are counted on another day than their own arrive as late as the layer says any do. */
static Decline *
decline_unsettled(Asker *asker, const Verdict *verdict, const List *period)
{
	foreach_ptr (ListedTable, table, ranges_are_all(period) ? NIL : verdict->undated)
	{
		int days = settling_days(asker->layer, table);
		Timestamp needed = calendar_add(ranges_span(period).end, days, GRAIN_DAY);

		if (days > 0 && table->feed != NULL &&
			freshness_feed_settled_until(asker, table->feed) < needed)
			return decline_make(DECLINE_STALE,
								psprintf("Rows of the %s feed can arrive up to %d days after the "
										 "period, and those days are not loaded yet.",
										 table->feed->name, days));
	}
	return NULL;
}

const Freshness *
guarded_freshness(Answer *answer, const List *tables, const List *period)
{
	answer->freshness = freshness_check_feeds(answer->asker, feeds_of(tables), period);
	return answer->freshness;
}

static bool
check_freshness(Answer *answer, const Verdict *verdict, const List *period)
{
	instr_time start = answer_clock();
	Decline *decline;

	decline = guarded_freshness(answer, verdict->tables, period)->decline;
	if (decline == NULL)
		decline = decline_unsettled(answer->asker, verdict, period);
	answer_note_time(answer, "freshness_ms", start);
	answer_note_step(answer, "freshness", decline ? decline_kind_name(decline->kind) : "passed",
					 NULL);
	if (decline != NULL)
	{
		answer_decline(answer, decline);
		return false;
	}
	foreach_ptr (Caveat, caveat, answer->freshness->caveats)
		answer_add_caveat(answer, caveat->code, caveat->message);
	foreach_ptr (ListedTable, table, verdict->tables)
	{
		if (table->feed == NULL)
			answer_add_caveat(answer, "freshness_unknown",
							  psprintf("No feed says how fresh %s is.", table->name.name));
	}
	return true;
}

static const char *
link_status(const Link *link)
{
	static const char *const sql =
		"SELECT FROM metric_agent.validated_relationships WHERE name = $1 #>> '{}'";

	if (link->declared == NULL)
		return link->is_governed ? "governed" : "undeclared";
	return catalog_run(sql, doc_string(link->declared->name))->items ? "certified"
																	 : "not validated";
}

void
guarded_note_lineage(Answer *answer, const Verdict *verdict)
{
	Doc *tables = doc_array();
	Doc *joins = doc_array();

	foreach_ptr (ListedTable, table, verdict->tables)
		doc_append(tables, doc_string(table_name_sql(table->name)));
	foreach_ptr (Link, link, verdict->joins)
	{
		Doc *join = doc_append(joins, doc_object());
		const char *status = link_status(link);

		doc_set_string(join, "from", link->from);
		doc_set_string(join, "to", link->to);
		doc_set_string(join, "status", status);
		doc_set_string(join, "relationship", link->declared ? link->declared->name : NULL);
		if (!link->is_governed && strcmp(status, "certified") != 0)
			answer_add_caveat(
				answer, "unvalidated_join",
				psprintf("The join of %s to %s is %s.", link->from, link->to, status));
	}
	doc_set(answer->evidence, "tables", tables);
	doc_set(answer->evidence, "joins", joins);
}

void
guarded_note_values(Answer *answer, const Reading *reading)
{
	Doc *filters = doc_set(answer->evidence, "filters", doc_array());

	foreach_ptr (StatedValue, value, reading->values)
		doc_append(filters,
				   doc_string(psprintf(
					   "%s is %s%s", ((Dimension *) linitial(value->dimensions))->naming.name,
					   value->is_negated ? "not " : "", strings_prose(value->values, "or"))));
}

/* A lone zero may count nothing, or a period before the data: SQL alone cannot tell which. */
static bool
is_empty(const Rows *rows)
{
	if (list_length(rows->rows->items) > 1)
		return false;
	foreach_doc (cell, doc_at(rows->rows, 0))
	{
		if (!doc_is_null(cell) && !string_equal(cell->text, "0"))
			return false;
	}
	return true;
}

void
guarded_run(Answer *answer, Lane lane, const Verdict *verdict, const List *period)
{
	answer->lane = lane;
	answer->request = NULL;
	answer->frame = NULL;

	/* SQL that comes with no question has dates of its own, which nothing here has read. */
	if (lane != LANE_GENERATED || answer->question != NULL)
		doc_set(answer->evidence, "period", provenance_describe_period(period));
	doc_set(answer->evidence, "row_filters", doc_from_strings(verdict->clearance->narrowing));
	guarded_note_lineage(answer, verdict);
	if (!check_freshness(answer, verdict, period))
		return;
	answer_run_statement(answer, lane, verdict->statement);
	if (is_empty(answer->rows))
		answer_decline(answer, decline_make(DECLINE_NOT_IN_DATA, "No row matches the question."));
	else
		caveats_from_clearance(answer, verdict->clearance);
}
