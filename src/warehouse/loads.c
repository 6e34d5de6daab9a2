/*
 * loads.c
 *		Reads load times, once per call.
 *
 * A load log or an indexed column is read by every call. Where reading is slow, as when it scans a
 * table, the time is kept for a while: an old one can only understate what has loaded.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "common/errors.h"
#include "common/strings.h"
#include "warehouse/loads.h"
#include "warehouse/memo.h"

/* One slow read may be a new connection or a busy machine; several in a row are a scan. */
#define SLOW_READ_USECS (20 * INT64CONST(1000))
#define SLOW_READS_BEFORE_REUSE 3

/* A time is kept for this many times as long as it took to read, up to a limit. */
#define REUSE_FACTOR 100
#define MAX_REUSE_USECS USECS_PER_MINUTE

typedef struct FeedState
{
	TimestampTz loaded_at;
	uint64 call; /* the one that last read it */
	bool through_wrapper;
	int slow_reads;
	TimestampTz read_at;
	TimestampTz reusable_until;
	uint64 aborts; /* as counted when it was read */
} FeedState;

/* A load that was read and then rolled back never happened. */
static uint64 aborts = 0;

/* Feed names to timestamps, in the transaction's memory. */
static Jsonb *assumed_times = NULL;

static void
at_transaction_event(XactEvent event, void *argument)
{
	aborts += event == XACT_EVENT_ABORT;
	assumed_times = NULL;
}

static void
at_subtransaction_event(SubXactEvent event, SubTransactionId own, SubTransactionId parent,
						void *argument)
{
	aborts += event == SUBXACT_EVENT_ABORT_SUB;
}

static void
watch_transactions(void)
{
	static bool is_watching = false;

	if (is_watching)
		return;
	RegisterXactCallback(at_transaction_event, NULL);
	RegisterSubXactCallback(at_subtransaction_event, NULL);
	is_watching = true;
}

/* Row-level security can give each role its own newest row. */
static FeedState *
feed_state(Asker *asker, const Feed *feed)
{
	char key[32];

	snprintf(key, sizeof(key), "feed %d %u", feed->index, asker->warehouse_role);
	return memo_entry(asker, key, sizeof(FeedState));
}

/* Unlike max(), this both ships through a wrapper and uses an index. */
char *
load_source_sql(const LoadSource *source)
{
	const char *column;
	RawStmt *query;

	if (source->query == NULL)
	{
		column = quote_identifier(source->column);
		return psprintf("SELECT %s FROM %s WHERE %s IS NOT NULL ORDER BY 1 DESC LIMIT 1", column,
						table_name_sql(source->table), column);
	}

	/* Without its semicolon, and with an end to any comment, it can stand in parentheses. */
	query = linitial(raw_parser(source->query, RAW_PARSE_DEFAULT));
	return psprintf("%.*s\n", query->stmt_len > 0 ? query->stmt_len : (int) strlen(source->query),
					source->query + query->stmt_location);
}

static TimestampTz
load_time(const Feed *feed, const Doc *cell, Oid type)
{
	if (doc_is_null(cell))
		return DT_NOBEGIN;
	if (!doc_is(cell, DOC_STRING))
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("the load time of feed \"%s\" is of type %s", feed->name,
							   format_type_be(type)),
						errhint("Give loaded_at a column or a query that yields a timestamp.")));
	return warehouse_cell_instant(cell, "UTC");
}

static void
note_read(Asker *asker, FeedState *state, const Rows *rows, TimestampTz started)
{
	TimestampTz now = GetCurrentTimestamp();

	state->call = memo_call(asker);
	state->through_wrapper = strcmp(rows->route, "whole") != 0;
	state->aborts = aborts;
	state->slow_reads = now - started >= SLOW_READ_USECS ? state->slow_reads + 1 : 0;
	state->read_at = state->reusable_until = now;
	if (state->slow_reads >= SLOW_READS_BEFORE_REUSE)
		state->reusable_until += Min((now - started) * REUSE_FACTOR, MAX_REUSE_USECS);
}

static void
read_feeds(Asker *asker, const List *feeds, Dialect dialect)
{
	TimestampTz started = GetCurrentTimestamp();
	List *queries = NIL;
	Statement *statement;
	Rows *rows;
	int column = 0;

	if (feeds == NIL)
		return;
	watch_transactions();
	foreach_ptr (Feed, feed, feeds)
	{
		foreach_ptr (LoadSource, source, feed->sources)
			queries = lappend(queries, psprintf("(%s)", load_source_sql(source)));
	}
	statement = warehouse_statement(asker, psprintf("SELECT %s", strings_join(queries, ", ")));
	statement->dialect = dialect;
	rows = warehouse_fetch(asker, statement, 1);

	foreach_ptr (Feed, feed, feeds)
	{
		FeedState *state = feed_state(asker, feed);
		TimestampTz earliest = DT_NOEND;

		for (int end = column + list_length(feed->sources); column < end; column++)
		{
			TimestampTz time = load_time(feed, doc_at(doc_at(rows->rows, 0), column),
										 list_nth_oid(rows->types, column));

			earliest = Min(earliest, time);
		}
		state->loaded_at = earliest;
		note_read(asker, state, rows, started);
	}
}

static bool
may_reuse(const FeedState *state, LoadsAge age)
{
	TimestampTz now = GetCurrentTimestamp();

	if (age == LOADS_EXACT || state->call == 0 || state->aborts != aborts)
		return false;
	return now < state->reusable_until ||
		   (age == LOADS_JUST_READ && now < state->read_at + USECS_PER_SEC);
}

bool
loads_read(Asker *asker, const List *feeds, LoadsAge age, Dialect dialect)
{
	List *unread = NIL;
	bool is_exact = true;

	foreach_ptr (Feed, feed, feeds)
	{
		FeedState *state = feed_state(asker, feed);
		bool route_fits = dialect == DIALECT_PLAIN || state->through_wrapper;

		if (feed->sources == NIL || (route_fits && state->call == memo_call(asker)))
			continue;
		if (route_fits && may_reuse(state, age))
			is_exact = false;
		else
			unread = list_append_unique_ptr(unread, feed);
	}
	read_feeds(asker, unread, dialect);
	return is_exact;
}

bool
loads_are_known(Asker *asker, const Feed *feed)
{
	return feed_state(asker, feed)->call != 0;
}

TimestampTz
loads_latest(Asker *asker, const Feed *feed)
{
	return feed->sources == NIL ? DT_NOEND : feed_state(asker, feed)->loaded_at;
}

TimestampTz
loads_assumed(Asker *asker, const Feed *feed)
{
	Doc *time = assumed_times ? doc_get(doc_from_jsonb(assumed_times), feed->name) : NULL;

	return time ? load_time(feed, time, JSONBOID) : loads_latest(asker, feed);
}

void
loads_assume(const Layer *layer, const Doc *times)
{
	MemoryContext caller;

	assumed_times = NULL;
	if (doc_is_null(times))
		return;
	foreach_doc (time, times)
	{
		bool is_feed = false;

		foreach_ptr (Feed, feed, layer->feeds)
			is_feed |= string_equal(feed->name, time->key);
		if (!is_feed)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("the layer has no feed \"%s\"", time->key ? time->key : ""),
							errhint("Give an object of feed names and timestamps.")));
	}
	watch_transactions();
	caller = MemoryContextSwitchTo(TopTransactionContext);
	assumed_times = doc_to_jsonb(times);
	MemoryContextSwitchTo(caller);
}

Timestamp
loads_days_ended(const Layer *layer, TimestampTz instant)
{
	Timestamp earliest = DT_NOEND;

	foreach_ptr (char, zone, layer->time_zones)
	{
		Timestamp local = calendar_local(instant, zone);

		earliest = Min(earliest, local);
	}
	return calendar_floor(earliest, GRAIN_DAY, MONDAY);
}
