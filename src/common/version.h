/*
 * version.h
 *		Keeping a library from reading a catalog that another version's script made.
 */
#ifndef METRIC_AGENT_VERSION_H
#define METRIC_AGENT_VERSION_H

/* Raises unless this database's extension is of the loaded library's version. */
extern void version_require_match(void);

#endif
