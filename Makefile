# A PGXS build, plus targets that run on throwaway servers: see docs/development.md.

EXTENSION = metric_agent
VERSION_NUMBER := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(EXTENSION).control)
SCRIPT = sql/$(EXTENSION)--$(VERSION_NUMBER).sql
SCRIPT_PARTS = $(sort $(wildcard sql/[0-9][0-9]_*.sql))
ARCHIVE = build/$(EXTENSION)-$(VERSION_NUMBER).zip
CLIENT_OBJS = $(patsubst %.c,%.o,$(wildcard src/client/*.c))

MODULE_big = $(EXTENSION)
OBJS = $(filter-out $(CLIENT_OBJS),$(patsubst %.c,%.o,$(sort $(wildcard src/*.c src/*/*.c))))
DATA = $(wildcard sql/$(EXTENSION)--*--*.sql)
DATA_built = $(SCRIPT)
SCRIPTS_built := $(if $(CLIENT_OBJS),metric-agent)
EXTRA_CLEAN = build $(CLIENT_OBJS) $(wildcard src/*.d src/*/*.d)

# PG_FUNCTION_ARGS and the server's callbacks fix parameters that a function may not need.
PG_CFLAGS = -Wall -Wextra -Wno-unused-parameter $(if $(WERROR),-Werror) -MMD -MP
PG_CPPFLAGS = -Isrc -isystem $(includedir_server) -isystem $(includedir) \
	-DMETRIC_AGENT_VERSION='"$(VERSION_NUMBER)"'
SHLIB_LINK = $(libpq) -lyaml -ljson-c -lcurl -lm

ifdef SANITIZE
PG_CFLAGS += -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
endif

REGRESS = $(sort $(basename $(notdir $(wildcard sql_tests/*.sql))))
REGRESS_OPTS = --inputdir=build/regress --outputdir=build
ISOLATION = $(sort $(basename $(notdir $(wildcard sql_tests/*.spec))))
ISOLATION_OPTS = $(REGRESS_OPTS) --load-extension=$(EXTENSION)
REGRESS_PREP = build/regress

PG_CONFIG ?= pg_config
export PG_CONFIG
override with_llvm = no

# "make demo" and "make test" install PGXS if it is missing, so it may be absent here.
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
-include $(wildcard src/*.d src/*/*.d)

# Debian keeps each server's programs off the PATH, so the client gets a link in LINKDIR.
LINKDIR ?= $(if $(DESTDIR),,$(if $(filter /usr/lib/postgresql/%,$(bindir)),/usr/local/bin))
ifneq ($(LINKDIR),)
install: install-link
uninstall: uninstall-link
endif
else
all install installcheck:
	$(error PostgreSQL's development files are missing: run tools/install-packages, or set PG_CONFIG)
endif

# The folder is a prerequisite so that removing a part rebuilds the script.
$(SCRIPT): $(SCRIPT_PARTS) sql
	cat $(SCRIPT_PARTS) </dev/null >$@

metric-agent: $(CLIENT_OBJS)
	$(CC) $(CFLAGS) $^ $(LDFLAGS) $(libpq) -ljson-c -o $@

install-link: all
	$(MKDIR_P) '$(DESTDIR)$(LINKDIR)'
	ln -sf '$(bindir)/metric-agent' '$(DESTDIR)$(LINKDIR)/metric-agent'

# The link may by now lead to the client of another version of PostgreSQL.
uninstall-link:
	link='$(DESTDIR)$(LINKDIR)/metric-agent'; \
	if [ "$$(readlink "$$link")" = '$(bindir)/metric-agent' ]; then rm "$$link"; fi

# pg_regress insists on folders named sql and specs; ours holds the extension's script.
build/regress:
	mkdir -p $@
	ln -s ../../sql_tests $@/sql
	ln -s ../../sql_tests $@/specs
	ln -s ../../expected $@/expected

packages:
	@tools/install-packages

test: packages
	@$(MAKE) -s all build/regress
	@tools/run-tests $(TESTS)

record: packages
	@$(MAKE) -s all build/regress
	@tools/record

demo: packages
	@test -f $(EXTENSION).so || echo "Building, which takes a minute or two the first time" >&2
	@$(MAKE) -s all
	@tools/shop demo

lint:
	@tools/install-packages git clang-format clang-tidy shellcheck python3-venv
	@CPPFLAGS='$(subst ',,$(CPPFLAGS))' tools/lint $(LINTERS)

accept:
	$(if $(TESTS),,$(error Name the results to accept: make accept TESTS="a b"))
	cp $(TESTS:%=build/results/%.out) expected/

bench: all
	@tools/bench/run $(PARTS)

shop-up: all
	@tools/shop up

shop-down:
	@tools/shop down

dist:
	@tools/install-packages git unzip
	@grep -q '"version": "$(VERSION_NUMBER)"' META.json || { echo "Update META.json." >&2; exit 1; }
	@mkdir -p build
	@git archive --prefix=$(EXTENSION)-$(VERSION_NUMBER)/ -o $(ARCHIVE) HEAD
	@echo $(ARCHIVE)

deb: all
	@tools/install-packages dpkg-dev
	@tools/build-deb $(VERSION_NUMBER) $(MAJORVERSION)

.PHONY: bench packages test record demo lint accept shop-up shop-down dist deb install-link uninstall-link
