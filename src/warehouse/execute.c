/*
 * execute.c
 *		Runs a statement by the best route that it can take: whole on a foreign server, or else
 *		through SPI.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "storage/latch.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/timeout.h"

#include "api/settings.h"
#include "common/errors.h"
#include "common/identity.h"
#include "common/strings.h"
#include "warehouse/execute.h"
#include "warehouse/link.h"
#include "warehouse/placement.h"
#include "warehouse/shipping.h"
#include "warehouse/translate.h"
#include "warehouse/waiver.h"

#define EXPLAIN_PREFIX "EXPLAIN (VERBOSE, COSTS OFF) "

/* Turns the text rows of a foreign server into tuples for a receiver. */
typedef struct Relay
{
	DestReceiver *receiver;
	AttInMetadata *input;
	TupleTableSlot *slot;
	MemoryContext row_context;
	bool has_started;
} Relay;

typedef struct Collector
{
	DestReceiver receiver;
	MemoryContext context;
	Rows *rows;
	int max_rows;
} Collector;

typedef struct Keeper
{
	DestReceiver receiver;
	MemoryContext context;
	Spool *spool;
} Keeper;

/* Both ends of a connection get these, so that text means the same on each. */
static const struct
{
	const char *name;
	const char *value;
} fixed_settings[] = {
	{"datestyle", "ISO, YMD"},
	{"intervalstyle", "postgres"},
	{"extra_float_digits", "3"},
	{"transform_null_equals", "off"},
	{"jit", "off"}, /* a poor estimate sets it off, at a cost of hundreds of milliseconds */
};

static volatile sig_atomic_t timed_out = false;

Identity
warehouse_enter(const Asker *asker, const List *tables)
{
	Identity previous = identity_assume(access_statement_role(asker, tables));

	identity_set("timezone", layer_zone(asker->layer));
	identity_set("standard_conforming_strings", "on");
	for (size_t i = 0; i < lengthof(fixed_settings); i++)
		identity_set(fixed_settings[i].name, fixed_settings[i].value);
	return previous;
}

/* One message is one transaction, so this costs no round trip and leaves nothing for a pooler. */
static char *
with_remote_settings(const Asker *asker, const char *sql)
{
	StringInfoData out;

	initStringInfo(&out);
	appendStringInfo(&out,
					 "SET TRANSACTION READ ONLY; SET LOCAL search_path = pg_catalog; "
					 "SET LOCAL timezone = %s; ",
					 quote_literal_cstr(layer_zone(asker->layer)));
	for (size_t i = 0; i < lengthof(fixed_settings); i++)
		appendStringInfo(&out, "SET LOCAL %s = '%s'; ", fixed_settings[i].name,
						 fixed_settings[i].value);
	appendStringInfo(&out, "\n%s", sql);
	return out.data;
}

/* Put off until the server has accepted the statement, since the planner may yet take over. */
static void
start_relay(Relay *relay)
{
	if (!relay->has_started)
		relay->receiver->rStartup(relay->receiver, CMD_SELECT, relay->input->tupdesc);
	relay->has_started = true;
}

static void
relay_row(char **cells, int count, void *argument)
{
	Relay *relay = argument;
	MemoryContext caller;

	if (count != relay->input->tupdesc->natts)
		ereport(ERROR, (errcode(ERRCODE_METRIC_CONTRACT_MISMATCH),
						errmsg("the warehouse returned %d columns where %d were expected", count,
							   relay->input->tupdesc->natts)));
	start_relay(relay);
	caller = MemoryContextSwitchTo(relay->row_context);
	ExecStoreHeapTuple(BuildTupleFromCStrings(relay->input, cells), relay->slot, false);
	MemoryContextSwitchTo(caller);
	(void) relay->receiver->receiveSlot(relay->slot, relay->receiver);
	ExecClearTuple(relay->slot);
	MemoryContextReset(relay->row_context);
}

static TupleDesc
plan_shape(void)
{
	TupleDesc shape = CreateTemplateTupleDesc(1);

	TupleDescInitEntry(shape, 1, "plan", TEXTOID, -1, 0);
	return shape;
}

/* False, with the receiver untouched, if the statement turns out not to be fit for it. */
static bool
send_whole(const Asker *asker, const char *sql, bool explains, const UserMapping *mapping,
		   DestReceiver *receiver)
{
	Translation translation = translate_for_server(sql, mapping->serverid);
	Relay relay = {.receiver = receiver};
	bool was_sent;

	if (translation.sql == NULL)
		return false;
	if (explains)
		translation =
			(Translation){psprintf(EXPLAIN_PREFIX "%s", translation.sql), plan_shape(), NULL};
	relay.input = TupleDescGetAttInMetadata(translation.columns);
	relay.slot = MakeSingleTupleTableSlot(translation.columns, &TTSOpsHeapTuple);
	relay.row_context =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent row", ALLOCSET_SMALL_SIZES);
	was_sent = link_query(mapping, with_remote_settings(asker, translation.sql), relay_row, &relay);
	if (was_sent)
	{
		start_relay(&relay);
		receiver->rShutdown(receiver);
	}
	ExecDropSingleTupleTableSlot(relay.slot);
	MemoryContextDelete(relay.row_context);
	return was_sent;
}

/* A row count would rule out parallel workers, so it is for the receiver to stop a long result. */
static void
run_here(const char *sql, bool read_only, DestReceiver *receiver)
{
	SPIExecuteOptions options = {.read_only = read_only, .dest = receiver};
	int status;

	SPI_connect();
	status = SPI_execute_extended(sql, &options);
	if (status < 0)
		elog(ERROR, "could not run a statement: %s", SPI_result_code_string(status));
	SPI_finish();
}

static const char *
run_by_best_route(Asker *asker, const Statement *statement, bool explains, DestReceiver *receiver)
{
	Placement placement = placement_of(asker, statement->tables);

	if (placement.mapping != NULL && statement->dialect == DIALECT_PLAIN &&
		send_whole(asker, statement->sql, explains, placement.mapping, receiver))
		return "whole";
	if (placement.is_foreign)
		shipping_begin();
	if (explains)
		run_here(psprintf(EXPLAIN_PREFIX "%s", statement->sql), false, receiver);
	else
		run_here(statement->sql, true, receiver);
	return placement.is_foreign ? "wrapper" : "local";
}

static void
cancel_for_timeout(void)
{
	timed_out = true;
	QueryCancelPending = true;
	InterruptPending = true;
	SetLatch(MyLatch);
}

/* statement_timeout cannot serve: it is read only when the outermost statement starts. */
static TimeoutId
timer(void)
{
	static TimeoutId id = MAX_TIMEOUTS;

	if (id == MAX_TIMEOUTS)
		id = RegisterTimeout(USER_TIMEOUT, cancel_for_timeout);
	return id;
}

static void
stop_timer(void)
{
	if (setting_timeout_ms > 0)
		disable_timeout(timer(), false);
}

/* Someone else's cancel stays a cancel. */
static void
rethrow_or_time_out(void)
{
	if (!timed_out)
		PG_RE_THROW();
	QueryCancelPending = false;
	FlushErrorState();
	ereport(ERROR, (errcode(ERRCODE_METRIC_TIMEOUT),
					errmsg("the warehouse did not answer within %d ms", setting_timeout_ms),
					errhint("Ask for a shorter period, or have metric_agent.timeout raised.")));
}

static const char *
run_guarded(Asker *asker, const Statement *statement, bool explains, DestReceiver *receiver)
{
	MemoryContext caller = CurrentMemoryContext;
	Identity previous = warehouse_enter(asker, statement->tables);
	bool was_read_only = XactReadOnly;
	const char *volatile route = NULL;

	/* SPI's read_only would still let a function write. An abort restores this by itself. */
	XactReadOnly = true;
	timed_out = false;
	PG_TRY();
	{
		if (setting_timeout_ms > 0)
			enable_timeout_after(timer(), setting_timeout_ms);
		waiver_begin(statement);
		route = run_by_best_route(asker, statement, explains, receiver);
		stop_timer();
		CHECK_FOR_INTERRUPTS();
	}
	PG_CATCH();
	{
		stop_timer();
		shipping_end();
		waiver_end();
		MemoryContextSwitchTo(caller);
		rethrow_or_time_out();
	}
	PG_END_TRY();
	shipping_end();
	waiver_end();
	XactReadOnly = was_read_only;
	identity_restore(previous);
	return route;
}

static void
collect_columns(DestReceiver *self, int operation, TupleDesc columns)
{
	Collector *collector = (Collector *) self;
	MemoryContext caller = MemoryContextSwitchTo(collector->context);
	Rows *rows = collector->rows;

	for (int i = 1; i <= columns->natts; i++)
	{
		rows->names = lappend(rows->names, SPI_fname(columns, i));
		rows->types = lappend_oid(rows->types, SPI_gettypeid(columns, i));
	}
	MemoryContextSwitchTo(caller);
}

static bool
collect_row(TupleTableSlot *slot, DestReceiver *self)
{
	Collector *collector = (Collector *) self;
	MemoryContext caller = MemoryContextSwitchTo(collector->context);
	Doc *rows = collector->rows->rows;
	Doc *row = doc_array();

	if (list_length(rows->items) >= collector->max_rows)
		ereport(ERROR, (errcode(ERRCODE_METRIC_TOO_MANY_ROWS),
						errmsg("the result has more than %d rows", collector->max_rows),
						errhint("Add a filter or a limit, or stream the rows with metric_rows.")));
	slot_getallattrs(slot);
	for (int i = 0; i < slot->tts_nvalid; i++)
		row->items = lappend(row->items, doc_from_datum(slot->tts_values[i], slot->tts_isnull[i],
														list_nth_oid(collector->rows->types, i)));
	rows->items = lappend(rows->items, row);
	MemoryContextSwitchTo(caller);
	return true;
}

static void
receive_nothing(DestReceiver *self)
{
}

static DestReceiver
make_receiver(void (*start)(DestReceiver *, int, TupleDesc),
			  bool (*receive)(TupleTableSlot *, DestReceiver *))
{
	return (DestReceiver){receive, start, receive_nothing, receive_nothing, DestNone};
}

static Rows *
collect(Asker *asker, const Statement *statement, bool explains, int max_rows)
{
	Collector collector = {.receiver = make_receiver(collect_columns, collect_row),
						   .context = CurrentMemoryContext,
						   .rows = palloc0(sizeof(Rows)),
						   .max_rows = max_rows};

	collector.rows->rows = doc_array();
	collector.rows->route = run_guarded(asker, statement, explains, &collector.receiver);
	return collector.rows;
}

Rows *
warehouse_fetch(Asker *asker, const Statement *statement, int max_rows)
{
	return collect(asker, statement, false, max_rows);
}

static void
keep_shape(DestReceiver *self, int operation, TupleDesc shape)
{
	Keeper *keeper = (Keeper *) self;
	MemoryContext caller = MemoryContextSwitchTo(keeper->context);

	keeper->spool->shape = CreateTupleDescCopy(shape);
	MemoryContextSwitchTo(caller);
}

static bool
keep_row(TupleTableSlot *slot, DestReceiver *self)
{
	tuplestore_puttupleslot(((Keeper *) self)->spool->store, slot);
	return true;
}

const char *
warehouse_spool(Asker *asker, const Statement *statement, Spool *spool)
{
	Keeper keeper = {make_receiver(keep_shape, keep_row), GetMemoryChunkContext(spool), spool};

	return run_guarded(asker, statement, false, &keeper.receiver);
}

List *
warehouse_plan(Asker *asker, const Statement *statement)
{
	Rows *rows = collect(asker, statement, true, PG_INT32_MAX);
	List *lines = NIL;

	foreach_doc (row, rows->rows)
		lines = strings_append(lines, doc_at(row, 0)->text);
	return lines;
}

Dialect
warehouse_dialect(const Asker *asker, const List *tables)
{
	return placement_of(asker, tables).obstacle ? DIALECT_WRAPPER : DIALECT_PLAIN;
}

const char *
warehouse_obstacle(Asker *asker, const Statement *statement)
{
	Placement placement = placement_of(asker, statement->tables);

	if (placement.mapping != NULL)
	{
		Identity previous = warehouse_enter(asker, statement->tables);

		placement.obstacle =
			translate_for_server(statement->sql, placement.mapping->serverid).obstacle;
		identity_restore(previous);
	}
	return placement.obstacle;
}

Statement *
warehouse_statement(const Asker *asker, const char *sql)
{
	Statement *statement = palloc0(sizeof(Statement));

	foreach_ptr (RawStmt, raw, raw_parser(sql, RAW_PARSE_DEFAULT))
	{
		foreach_ptr (RangeVar, name, qualified_range_vars(raw->stmt))
		{
			TableName *table = palloc(sizeof(TableName));

			*table = (TableName){name->schemaname, name->relname};
			statement->tables = lappend(statement->tables, table);
		}
	}
	statement->sql = sql;
	statement->dialect = warehouse_dialect(asker, statement->tables);
	statement->places_column = statement->snapshot_column = -1;
	return statement;
}

const char *
warehouse_cell_text(const Doc *cell, Oid type)
{
	if (type != BPCHAROID || cell->text == NULL)
		return cell->text;
	return pnstrdup(cell->text,
					bpchartruelen(unconstify(char *, cell->text), (int) strlen(cell->text)));
}

TimestampTz
warehouse_cell_instant(const Doc *cell, const char *zone)
{
	int level = NewGUCNestLevel();
	Datum instant;

	identity_set("timezone", zone);
	instant = DirectFunctionCall3(timestamptz_in, CStringGetDatum(cell->text),
								  ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
	AtEOXact_GUC(false, level);
	return DatumGetTimestampTz(instant);
}

Timestamp
warehouse_cell_time(const char *text)
{
	return DatumGetTimestamp(DirectFunctionCall3(timestamp_in, CStringGetDatum(text),
												 ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}
