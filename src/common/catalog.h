/*
 * catalog.h
 *		Statements on the extension's own tables.
 *
 * The statement must be a string constant, since its plan is kept by address. Its one parameter,
 * $1, is the argument as jsonb. Rows come back as an array of objects, keyed by column name.
 */
#ifndef METRIC_AGENT_CATALOG_H
#define METRIC_AGENT_CATALOG_H

#include "common/doc.h"

/* As the extension's owner, past row-level security, under the statement's own snapshot. */
extern Doc *catalog_run(const char *sql, const Doc *argument);

/* The same, but read-only and under the calling statement's snapshot, as local rows are read. */
extern Doc *catalog_read(const char *sql, const Doc *argument);

/* As a role, seeing all that has been committed: for filling caches that outlive the snapshot. */
extern Doc *catalog_read_latest(Oid role, const char *sql, const Doc *argument);

/* False on a standby, in a read-only transaction and in a parallel operation. */
extern bool catalog_is_writable(void);

#endif
