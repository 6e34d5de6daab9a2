/*
 * settings.c
 *		Defines the settings of the language model.
 *
 * No setting holds a key, only the path of a file that does: until the library is loaded, anyone
 * can read a setting, and the statement that sets one may be logged.
 */
#include "postgres.h"

#include <limits.h>

#include "utils/guc.h"

#include "model/settings.h"

ModelSettings model_settings;

static const struct config_enum_entry providers[] = {{"compatible", PROVIDER_COMPATIBLE, false},
													 {"openai", PROVIDER_OPENAI, false},
													 {"anthropic", PROVIDER_ANTHROPIC, false},
													 {NULL, 0, false}};

static bool
check_url(char **url, void **extra, GucSource source)
{
	if (**url == '\0' || pg_strncasecmp(*url, "http://", 7) == 0 ||
		pg_strncasecmp(*url, "https://", 8) == 0)
		return true;
	GUC_check_errdetail("The URL must start with http:// or https://.");
	return false;
}

static void
define_text(const char *name, const char *description, char **value, GucStringCheckHook check)
{
	DefineCustomStringVariable(name, description, NULL, value, "", PGC_SUSET, GUC_SUPERUSER_ONLY,
							   check, NULL, NULL);
}

static void
define_endpoints(void)
{
	define_text("metric_agent.model_url", "The base URL of the language model's API.",
				&model_settings.chat.url, check_url);
	define_text("metric_agent.model_name", "The language model to ask for.",
				&model_settings.chat.name, NULL);
	define_text("metric_agent.model_key_file", "A file that holds the language model's API key.",
				&model_settings.chat.key_file, NULL);
	define_text("metric_agent.model_parameters",
				"A JSON object of parameters to add to each call; null leaves one out.",
				&model_settings.parameters, NULL);
	DefineCustomEnumVariable("metric_agent.model_provider", "The kind of API at model_url.", NULL,
							 &model_settings.provider, PROVIDER_COMPATIBLE, providers, PGC_SUSET, 0,
							 NULL, NULL, NULL);
	define_text("metric_agent.embedding_url", "The base URL of an API for embeddings.",
				&model_settings.embedding.url, check_url);
	define_text("metric_agent.embedding_name", "The embedding model to ask for.",
				&model_settings.embedding.name, NULL);
	define_text("metric_agent.embedding_key_file", "A file that holds the embedding API's key.",
				&model_settings.embedding.key_file, NULL);
}

static void
define_limits(void)
{
	DefineCustomIntVariable("metric_agent.model_timeout",
							"The longest that one call to a model may take.",
							"Retries count towards it.", &model_settings.timeout_ms, 120 * 1000, 1,
							INT_MAX, PGC_SUSET, GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomIntVariable("metric_agent.model_max_calls",
							"The most calls in which the model must choose a metric.", NULL,
							&model_settings.max_calls, 4, 1, 100, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("metric_agent.model_calls_per_hour",
							"The most calls to a model that one role may cause in an hour.",
							"Zero means no limit.", &model_settings.calls_per_hour, 1000, 0,
							INT_MAX, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"metric_agent.model_catalog_tokens", "About how many tokens of catalog a prompt may hold.",
		NULL, &model_settings.catalog_tokens, 2000, 50, 1000000, PGC_SUSET, 0, NULL, NULL, NULL);
}

void
model_settings_define(void)
{
	define_endpoints();
	define_limits();
	DefineCustomBoolVariable("metric_agent.model_confirm",
							 "Asks back before answering on a reading that only the model gives.",
							 NULL, &model_settings.confirm, true, PGC_SUSET, 0, NULL, NULL, NULL);
	define_text("metric_agent.model_replay", "A file of recorded replies to use before the model.",
				&model_settings.replay, NULL);
	define_text("metric_agent.model_record", "A file to which every reply is added.",
				&model_settings.record, NULL);
}
