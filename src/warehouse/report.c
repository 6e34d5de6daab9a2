/*
 * report.c
 *		Puts needs and load times into words, and into the provenance.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "warehouse/loads.h"
#include "warehouse/report.h"

char *
report_last_day(Timestamp end)
{
	return TIMESTAMP_NOT_FINITE(end) ? NULL : calendar_day_text(calendar_last_day(end));
}

char *
report_period(TimeRange times)
{
	if (times.start == DT_NOBEGIN)
		return psprintf("up to %s", report_last_day(times.end));
	if (times.end == DT_NOEND)
		return psprintf("from %s", calendar_day_text(times.start));
	if (calendar_last_day(times.end) <= times.start)
		return calendar_day_text(times.start);
	return psprintf("%s to %s", calendar_day_text(times.start), report_last_day(times.end));
}

/* The one that asks most of the feed. A forward-looking metric asks nothing, so it comes last. */
static Need *
greatest_need(const List *needs, const Feed *feed)
{
	Need *greatest = NULL;

	foreach_ptr (Need, need, needs)
	{
		if (need->feed == feed &&
			(greatest == NULL || greatest->looks_forward > need->looks_forward ||
			 (greatest->looks_forward == need->looks_forward && need->through > greatest->through)))
			greatest = need;
	}
	return greatest;
}

static const char *
cause(Asker *asker, const Need *need)
{
	Timestamp today = loads_days_ended(asker->layer, asker->now);

	if (need->through <= today)
		return "The days since have not been loaded.";
	if (need_loaded_until(asker, need) >= today)
		return "The days since have not happened yet, or not ended.";
	return "Of the days since, some have not been loaded and some have not happened yet.";
}

static void
append_unmet(StringInfo out, Asker *asker, const Need *need)
{
	TimestampTz loaded_at = loads_assumed(asker, need->feed);
	struct pg_tm clock;

	appendStringInfo(out, " It needs the %s feed through %s", need->feed->name,
					 report_last_day(need->through));
	if (need->waiting_days > 0)
		appendStringInfo(out, ", as its rows can arrive up to %d day%s later", need->waiting_days,
						 need->waiting_days == 1 ? "" : "s");
	if (loaded_at == DT_NOBEGIN)
	{
		appendStringInfoString(out, ". That feed has never been loaded.");
		return;
	}
	clock = calendar_fields(loaded_at);
	appendStringInfo(out,
					 ". That feed last loaded on %s at %02d:%02d UTC, so it covers up to %s. %s",
					 calendar_day_text(loaded_at), clock.tm_hour, clock.tm_min,
					 report_last_day(need_loaded_until(asker, need)), cause(asker, need));
}

char *
report_unmet(Asker *asker, TimeRange period, const List *needs)
{
	StringInfoData out;

	initStringInfo(&out);
	if (period.start == DT_NOBEGIN && period.end == DT_NOEND)
		appendStringInfoString(&out, "No period is complete.");
	else
		appendStringInfo(&out, "The period %s is not complete.", report_period(period));
	foreach_ptr (Feed, feed, needs_feeds(needs))
	{
		Need *need = greatest_need(needs, feed);

		if (!need_is_met(asker, need))
			append_unmet(&out, asker, need);
	}
	return out.data;
}

Doc *
report_instant(TimestampTz instant)
{
	return doc_from_datum(TimestampTzGetDatum(instant), TIMESTAMP_NOT_FINITE(instant),
						  TIMESTAMPTZOID);
}

void
report_feeds(Asker *asker, const List *needs, Freshness *freshness)
{
	TimestampTz oldest = DT_NOEND;

	freshness->feeds = doc_array();
	freshness->is_complete = needs != NIL;
	foreach_ptr (Need, need, needs)
		freshness->is_complete &= need->feed != NULL && need->through != DT_NOEND;
	foreach_ptr (Feed, feed, needs_feeds(needs))
	{
		Need *need = greatest_need(needs, feed);
		TimestampTz loaded_at = loads_assumed(asker, feed);
		Timestamp loaded_until = loads_days_ended(asker->layer, loaded_at);
		bool is_complete = need->through <= loaded_until;
		bool is_judged = is_complete || (need->through != DT_NOEND && !need->looks_forward);
		Doc *entry = doc_append(freshness->feeds, doc_object());

		doc_set_string(entry, "feed", feed->name);
		doc_set(entry, "loaded_at", report_instant(loaded_at));
		doc_set_string(entry, "loaded_through", report_last_day(loaded_until));
		doc_set_string(entry, "needed_through", is_judged ? report_last_day(need->through) : NULL);
		doc_set(entry, "complete", is_judged ? doc_bool(is_complete) : doc_null());
		if (feed->is_static)
			doc_set(entry, "static", doc_bool(true));
		freshness->is_complete &= is_complete;
		oldest = Min(oldest, loaded_at);
	}
	freshness->data_as_of = report_instant(oldest);
}
