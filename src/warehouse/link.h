/*
 * link.h
 *		libpq connections to postgres_fdw's servers, kept for the life of the backend.
 */
#ifndef METRIC_AGENT_LINK_H
#define METRIC_AGENT_LINK_H

#include "foreign/foreign.h"

/* Takes one row as text, in which NULL is null. The strings last only for the call. */
typedef void (*RowHandler)(char **cells, int count, void *argument);

/* False if the wrapper's rules want a password and the mapping has none. */
extern bool link_has_credentials(const UserMapping *mapping);

/*
 * Sends SQL and hands on its rows as they come. Returns false, with no row handed on, if the server
 * does not speak this SQL, being older or another product. Other trouble is raised.
 */
extern bool link_query(const UserMapping *mapping, const char *sql, RowHandler handler,
					   void *argument);

#endif
