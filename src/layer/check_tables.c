/*
 * check_tables.c
 *		That the warehouse's tables are what the layer says: columns, types, keys and calendars.
 *
 * Findings give counts and never values, since the rows are read past every policy.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/scan.h"
#include "layer/check.h"
#include "warehouse/execute.h"
#include "warehouse/placement.h"

/* One statement over one model. */
typedef struct Probe
{
	Check *check;
	Model *model;
	List *exprs;
	const Entity *key;
	Oid type;
} Probe;

static const char *
element_name(const Model *model, const Naming *naming)
{
	return psprintf("%s.%s", model->naming.name, naming->name);
}

static Scan *
open_scan(const Probe *probe)
{
	return scan_open(probe->check->asker, clearance_unrestricted(), probe->model);
}

static const Doc *
first_row(Check *check, const Statement *statement)
{
	return doc_at(warehouse_fetch(check->asker, statement, 1)->rows, 0);
}

/* Counting an expression's values computes it for every row. */
static void
evaluate(void *argument)
{
	const Probe *probe = argument;
	Scan *scan = open_scan(probe);
	List *counts = list_make1("count(*)");
	const char *columns;

	foreach_ptr (const char, expr, probe->exprs)
		counts = lappend(counts, psprintf("count(%s)", scan_expression(scan, expr)));
	columns = strings_join(counts, ", ");
	first_row(probe->check,
			  scan_statement(scan, psprintf("SELECT %s %s", columns, scan_from_where(scan))));
}

static void
find_type(void *argument)
{
	Probe *probe = argument;

	probe->type = expression_type(probe->model->table, linitial(probe->exprs));
}

/* An element's type, or InvalidOid once it has been reported and marked. */
static Oid
element_type(Check *check, Model *model, Naming *element, const char *expr, bool is_suspect)
{
	Probe probe = {check, model, .exprs = strings_append(NIL, expr)};
	const char *name = element_name(model, element);

	if (check_attempt(check, name, find_type, &probe) &&
		(!is_suspect || check_attempt(check, name, evaluate, &probe)))
		return probe.type;
	check->broken = lappend(check->broken, element);
	return InvalidOid;
}

static void
check_dimension(Check *check, Dimension *dimension, bool is_suspect)
{
	Oid type =
		element_type(check, dimension->model, &dimension->naming, dimension->expr, is_suspect);
	const char *name = element_name(dimension->model, &dimension->naming);

	if (!OidIsValid(type) || dimension->grain == GRAIN_NONE)
		return;
	if (type != DATEOID && type != TIMESTAMPOID && type != TIMESTAMPTZOID)
	{
		check_report(check, SEVERITY_ERROR, name,
					 "This time dimension is of type %s. Make its expr a date or a timestamp.",
					 format_type_be(type));
		check->broken = lappend(check->broken, dimension);
	}
	else if (type == DATEOID && dimension->grain < GRAIN_DAY)
		check_report(check, SEVERITY_WARNING, name,
					 "It is a date, so every row falls at midnight. Declare its grain as day.");
}

/* All of a model's expressions share one scan, and are tried singly only if that fails. */
static void
check_model(Check *check, Model *model, Oid *key_types)
{
	Probe whole = {check, .model = model};
	bool is_suspect;

	foreach_ptr (Dimension, dimension, model->dimensions)
		whole.exprs = strings_append(whole.exprs, dimension->expr);
	foreach_ptr (Entity, entity, model->entities)
		whole.exprs = strings_append(whole.exprs, entity->expr);
	is_suspect = attempt(evaluate, &whole) != NULL;
	if (is_suspect &&
		!check_attempt(check, model->naming.name, evaluate, &(Probe){check, .model = model}))
	{
		check->broken = lappend(check->broken, model);
		return;
	}
	foreach_ptr (Dimension, dimension, model->dimensions)
		check_dimension(check, dimension, is_suspect);
	foreach_ptr (Entity, entity, model->entities)
		key_types[entity->index] =
			element_type(check, model, &entity->naming, entity->expr, is_suspect);
}

static bool
joins_to(const Entity *from, const Entity *to)
{
	return from != to && to->kind != ENTITY_FOREIGN &&
		   strcmp(from->naming.name, to->naming.name) == 0;
}

static void
check_key_type(Check *check, const Entity *from, const Oid *types)
{
	foreach_ptr (Entity, to, check->layer->entities)
	{
		if (joins_to(from, to) && (from->kind == ENTITY_FOREIGN || from->index < to->index) &&
			OidIsValid(types[from->index]) && OidIsValid(types[to->index]) &&
			TypeCategory(types[from->index]) != TypeCategory(types[to->index]))
			check_report(check, SEVERITY_ERROR, element_name(from->model, &from->naming),
						 "It is of type %s, but joins to %s in \"%s\". Cast one in its expr.",
						 format_type_be(types[from->index]), format_type_be(types[to->index]),
						 to->model->naming.name);
	}
}

void
check_tables(Check *check)
{
	Oid *key_types = palloc0(list_length(check->layer->entities) * sizeof(Oid));

	foreach_ptr (Model, model, check->layer->models)
	{
		if (OidIsValid(table_name_oid(model->table)))
		{
			check_model(check, model, key_types);
			continue;
		}
		check_report(check, SEVERITY_ERROR, model->naming.name,
					 "The table %s does not exist. Create or import it, or load the layer with the "
					 "option \"schema\" or \"schema_map\".",
					 table_name_sql(model->table));
		check->broken = lappend(check->broken, model);
	}
	foreach_ptr (Entity, entity, check->layer->entities)
		check_key_type(check, entity, key_types);
}

/* Partition dimensions take part in joins, so a key need only be unique within them. */
static const char *
key_columns(Scan *scan, const Entity *key)
{
	List *columns = strings_append(NIL, scan_expression(scan, key->expr));

	scan_require(scan, psprintf("%s IS NOT NULL", (char *) linitial(columns)));
	foreach_ptr (Dimension, dimension, key->model->dimensions)
	{
		if (dimension->is_partition)
			columns = strings_append(columns, scan_expression(scan, dimension->expr));
	}
	return strings_join(columns, ", ");
}

static const char *
repeats_sql(Scan *scan, const Entity *key)
{
	const Model *model = key->model;
	const char *columns = key_columns(scan, key);
	const char *start;
	const char *end;

	if (model->valid_from == NULL)
		return psprintf(
			"SELECT count(*) FROM (SELECT count(*) %s GROUP BY %s HAVING count(*) > 1) r",
			scan_from_where(scan), columns);
	start = scan_expression(scan, model->valid_from->expr);
	end = scan_expression(scan, model->valid_to->expr);
	return psprintf("SELECT count(*) FROM (SELECT %s AS ends, lead(%s) OVER (PARTITION BY %s "
					"ORDER BY %s, %s) AS next %s) r WHERE next IS NOT NULL AND (ends IS NULL OR "
					"next < ends)",
					end, start, columns, start, end, scan_from_where(scan));
}

static bool
is_join_target(const Layer *layer, const Entity *key)
{
	foreach_ptr (Entity, other, layer->entities)
	{
		if (joins_to(other, key))
			return true;
	}
	return false;
}

static void
count_repeats(void *argument)
{
	const Probe *probe = argument;
	Check *check = probe->check;
	Scan *scan = open_scan(probe);
	const char *count =
		doc_at(first_row(check, scan_statement(scan, repeats_sql(scan, probe->key))), 0)->text;
	bool is_joined = is_join_target(check->layer, probe->key);

	if (strcmp(count, "0") != 0)
		check_report(check, is_joined ? SEVERITY_ERROR : SEVERITY_WARNING,
					 element_name(probe->model, &probe->key->naming),
					 "%s: %s. A join to it %s rows more than once. Correct the table, or make the "
					 "entity foreign.",
					 probe->model->valid_from ? "Validity windows that overlap the next"
											  : "Values that are on several rows",
					 count, is_joined ? "counts" : "would count");
}

void
check_keys(Check *check)
{
	foreach_ptr (Entity, entity, check->layer->entities)
	{
		if (entity->kind == ENTITY_FOREIGN ||
			(entity->kind == ENTITY_NATURAL && entity->model->valid_from == NULL) ||
			list_member_ptr(check->broken, entity) || list_member_ptr(check->broken, entity->model))
			continue;
		check_attempt(check, element_name(entity->model, &entity->naming), count_repeats,
					  &(Probe){check, entity->model, .key = entity});
	}
}

typedef struct SpineProbe
{
	Check *check;
	const TimeSpine *spine;
} SpineProbe;

static const char *
spine_sql(const Layer *layer, const TimeSpine *spine)
{
	const char *column = quote_identifier(spine->column);
	const char *labels = "";

	foreach_ptr (CustomGrain, grain, layer->custom_grains)
	{
		if (grain->spine == spine)
			labels = psprintf("%s, count(%s)", labels, quote_identifier(grain->column));
	}
	return psprintf(
		"SELECT count(%s) - count(DISTINCT %s), "
		"max(%s)::date - min(%s)::date + 1 - count(DISTINCT %s), max(%s)::date%s FROM %s",
		column, column, column, column, column, column, labels, table_name_sql(spine->table));
}

static void
read_spine(void *argument)
{
	Check *check = ((SpineProbe *) argument)->check;
	const TimeSpine *spine = ((SpineProbe *) argument)->spine;
	const char *name = table_name_sql(spine->table);
	const Doc *row =
		first_row(check, warehouse_statement(check->asker, spine_sql(check->layer, spine)));
	const char *last = doc_at(row, 2)->text;
	Timestamp today = calendar_floor(calendar_local(check->asker->now, layer_zone(check->layer)),
									 Max(spine->grain, GRAIN_DAY), check->layer->week_start);

	if (last == NULL)
	{
		check_report(check, SEVERITY_ERROR, name, "This time spine is empty. Fill it.");
		return;
	}
	if (strcmp(doc_at(row, 0)->text, "0") != 0)
		check_report(check, SEVERITY_ERROR, name,
					 "Rows that repeat a time: %s. Joins to it count rows twice. Remove them.",
					 doc_at(row, 0)->text);
	else if (spine->grain == GRAIN_DAY && strcmp(doc_at(row, 1)->text, "0") != 0)
		check_report(check, SEVERITY_ERROR, name,
					 "Days that it skips: %s. Joins to it lose their rows. Add them.",
					 doc_at(row, 1)->text);
	if (warehouse_cell_time(last) < today)
		check_report(check, SEVERITY_WARNING, name,
					 "It ends on %s, so joins to it lose later rows. Extend it.", last);
}

void
check_spines(Check *check)
{
	foreach_ptr (TimeSpine, spine, check->layer->spines)
		check_attempt(check, table_name_sql(spine->table), read_spine, &(SpineProbe){check, spine});
}
