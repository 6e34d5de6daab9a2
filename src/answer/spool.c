/*
 * spool.c
 *		Takes rows from the warehouse as they come, and hands them on in the caller's types.
 *
 * Rows arrive while the backend runs as the layer's reader. A cast or a domain's check can be the
 * caller's own code, so none may run then: that is why rows are stored first and cast afterwards.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "answer/spool.h"
#include "common/strings.h"

Spool *
spool_create(void)
{
	Spool *spool = palloc0(sizeof(Spool));

	spool->store = tuplestore_begin_heap(false, false, work_mem);
	return spool;
}

void
spool_free(Spool *spool)
{
	tuplestore_end(spool->store);
}

Rows *
spool_fill(Spool *spool, Asker *asker, const Statement *statement)
{
	Rows *rows = palloc0(sizeof(Rows));

	rows->route = warehouse_spool(asker, statement, spool);
	rows->rows = doc_array();
	for (int i = 0; i < spool->shape->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(spool->shape, i);

		rows->names = strings_append(rows->names, pstrdup(NameStr(column->attname)));
		rows->types = lappend_oid(rows->types, column->atttypid);
	}
	return rows;
}

static Doc *
slot_to_doc(TupleTableSlot *slot)
{
	Doc *row = doc_array();

	slot_getallattrs(slot);
	for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++)
		row->items = lappend(row->items,
							 doc_from_datum(slot->tts_values[i], slot->tts_isnull[i],
											TupleDescAttr(slot->tts_tupleDescriptor, i)->atttypid));
	return row;
}

void
spool_visit(Spool *spool, SpoolVisitor visitor, void *argument)
{
	TupleTableSlot *slot = MakeSingleTupleTableSlot(spool->shape, &TTSOpsMinimalTuple);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent row", ALLOCSET_DEFAULT_SIZES);

	tuplestore_rescan(spool->store);
	while (tuplestore_gettupleslot(spool->store, true, false, slot))
	{
		MemoryContext previous = MemoryContextSwitchTo(scratch);

		visitor(slot_to_doc(slot), argument);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
	ExecDropSingleTupleTableSlot(slot);
}

/* The casts are those of an INSERT into the column. */
static Expr *
cast_to_column(Node *value, Form_pg_attribute column)
{
	Node *cast =
		coerce_to_target_type(NULL, value, exprType(value), column->atttypid, column->atttypmod,
							  COERCION_ASSIGNMENT, COERCE_IMPLICIT_CAST, -1);

	if (cast == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("column \"%s\" is declared as %s, but the answer has %s there",
						NameStr(column->attname), format_type_be(column->atttypid),
						format_type_be(exprType(value))),
				 errhint("Columns are matched by position: the group-bys, then the metrics.")));
	assign_expr_collations(NULL, cast);
	return expression_planner((Expr *) cast);
}

static List *
target_list(TupleDesc source, int width, const List *constants, TupleDesc shape)
{
	List *targets = NIL;

	for (int i = 0; i < shape->natts; i++)
	{
		Node *value;

		if (i < width)
		{
			Form_pg_attribute column = TupleDescAttr(source, i);

			value = (Node *) makeVar(OUTER_VAR, i + 1, column->atttypid, column->atttypmod,
									 column->attcollation, 0);
		}
		else
			value = list_nth(constants, i - width);
		targets = lappend(targets, makeTargetEntry(cast_to_column(value, TupleDescAttr(shape, i)),
												   i + 1, NULL, false));
	}
	return targets;
}

void
spool_deliver(Spool *spool, int width, const List *constants, TupleDesc shape,
			  Tuplestorestate *store)
{
	List *targets = target_list(spool->shape, width, constants, shape);
	ExprContext *context = CreateStandaloneExprContext();
	TupleTableSlot *source = MakeSingleTupleTableSlot(spool->shape, &TTSOpsMinimalTuple);
	TupleTableSlot *target = MakeSingleTupleTableSlot(shape, &TTSOpsVirtual);
	ProjectionInfo *projection = ExecBuildProjectionInfo(targets, context, target, NULL, NULL);

	context->ecxt_outertuple = source;
	tuplestore_rescan(spool->store);
	while (tuplestore_gettupleslot(spool->store, true, false, source))
	{
		CHECK_FOR_INTERRUPTS();
		tuplestore_puttupleslot(store, ExecProject(projection));
		ResetExprContext(context);
	}
	ExecDropSingleTupleTableSlot(target);
	ExecDropSingleTupleTableSlot(source);
	FreeExprContext(context, true);
	spool_free(spool);
}
