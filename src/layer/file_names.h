/*
 * file_names.h
 *		Which files of a folder tree belong to a layer. The client shares it, so it is plain C.
 */
#ifndef METRIC_AGENT_FILE_NAMES_H
#define METRIC_AGENT_FILE_NAMES_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define MAX_FOLDER_DEPTH 32
#define MAX_KEPT_BYTES (8 * 1024 * 1024)

/* dbt's settings, its installed packages and compiled copies, and Python's and npm's libraries. */
static inline bool
is_passed_over(const char *name)
{
	static const char *const names[] = {"dbt_packages",	   "dbt_modules",  "dbt_internal_packages",
										"target",		   "node_modules", "site-packages",
										"dbt_project.yml", "profiles.yml"};

	for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++)
	{
		if (strcmp(name, names[i]) == 0)
			return true;
	}
	return name[0] == '.';
}

/* In a dbt project a manifest, wherever dbt wrote it, only repeats the YAML. */
static inline bool
is_layer_file(const char *name, bool in_dbt_project)
{
	const char *ending = strrchr(name, '.');

	return ending != NULL && (strcasecmp(ending, ".yml") == 0 || strcasecmp(ending, ".yaml") == 0 ||
							  (strcmp(name, "semantic_manifest.json") == 0 && !in_dbt_project));
}

/* These are no part of the layer, but are kept with it, up to MAX_KEPT_BYTES, to be searched. */
static inline bool
is_source_file(const char *name)
{
	const char *ending = strrchr(name, '.');

	return ending != NULL && (strcmp(ending, ".sql") == 0 || strcmp(ending, ".md") == 0);
}

#endif
