EXTENSION = braid_fdw
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" braid_fdw.control)
PG_CONFIG ?= pg_config
OPTIMIZE ?= -O2
# Of one version.
CLANG_CXX ?= clang++
CLANG_TIDY ?= clang-tidy

# Each installation and set of flags has its own objects, so builds for several versions can alternate.
BUILD := build/$(shell echo "$$($(PG_CONFIG) --version --includedir-server 2>&1) $(OPTIMIZE)" | cksum | cut -d' ' -f1)
ALL_SOURCES := $(sort $(shell find src -name '*.cpp'))
ENGINE_SOURCES := $(filter src/sources/duckdb/engine/%,$(ALL_SOURCES))
SOURCES := $(filter-out $(ENGINE_SOURCES),$(ALL_SOURCES))

MODULE_big = braid_fdw
OBJS = $(SOURCES:src/%.cpp=$(BUILD)/%.o)
DATA_built = braid_fdw--$(EXTVERSION).sql
DATA = $(wildcard src/sql/updates/braid_fdw--*--*.sql)
# The fixtures come first, also when REGRESS names the files to run.
REGRESS ?= $(sort $(basename $(notdir $(wildcard sql/*.sql))))
override REGRESS := fixtures $(filter-out fixtures,$(REGRESS))
REGRESS_OPTS = --dbname=regress_braid --encoding=UTF8 --no-locale
EXTRA_CLEAN = build
SHLIB_LINK = -lpq -lodbc -lodbcinst -lcurl -lsimdjson -lstdc++

# A packaged PostgreSQL may record a compiler that this machine lacks.
override with_llvm = no
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
all install installcheck:
	$(error $(PG_CONFIG) found no PostgreSQL development files: run "tools/install-packages build", or set PG_CONFIG)
endif
CC = gcc
CXX = g++
override CFLAGS = -fPIC

BRAID_INCLUDES = -Isrc -isystem $(includedir_server) -isystem $(includedir) -idirafter src/pg/shim
BRAID_CXXFLAGS = -std=c++20 -D_GNU_SOURCE -fPIC -fno-strict-aliasing -fwrapv -fvisibility=hidden -fno-plt \
	-Wall -Wextra -Wno-missing-field-initializers $(BRAID_INCLUDES)

# <string> silences GCC's false reports about its own copies with a pragma, which a precompiled header does not keep.
SILENCED_BY_STRING = -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread -Wno-unknown-warning-option
COMPILE = $(CXX_LAUNCHER) $(CXX) $(BRAID_CXXFLAGS) $(SILENCED_BY_STRING) $(WERROR) $(OPTIMIZE)
PRECOMPILED = $(BUILD)/pg/precompiled.h
ENGINE_PRECOMPILED = $(BUILD)/sources/duckdb/engine/precompiled.h

$(PRECOMPILED).gch $(PRECOMPILED).pch: src/pg/postgres.h
$(PRECOMPILED).gch $(ENGINE_PRECOMPILED).gch: $(BUILD)/%.gch: src/%
	@mkdir -p $(@D)
	cp $< $(basename $@)
	$(COMPILE) -x c++-header -c $(basename $@) -o $@

$(BUILD)/%.o: src/%.cpp $(PRECOMPILED).gch
	@mkdir -p $(@D)
	$(COMPILE) -include $(PRECOMPILED) -MMD -MP -c $< -o $@

# The engine is a program of its own, which includes nothing of PostgreSQL's. It has its C++ library built in, so that
# a DuckDB library may bring a newer one.
ENGINE = $(BUILD)/braid_fdw_engine
ENGINE_OBJS = $(ENGINE_SOURCES:src/%.cpp=$(BUILD)/%.o)
DUCKDB = build/braid_fdw_duckdb.so
VIRTUAL_FILE_CALLS = read pread pread64
# A sanitizer intercepts exceptions, so the engine must then share DuckDB's C++ library.
ENGINE_RUNTIME = $(if $(findstring -fsanitize,$(OPTIMIZE)),,-static-libstdc++ -static-libgcc)

# Beside PostgreSQL's headers may lie those of another iconv than the C library's.
$(ENGINE_OBJS): BRAID_INCLUDES = -Isrc
$(ENGINE_OBJS): $(BUILD)/%.o: src/%.cpp $(ENGINE_PRECOMPILED).gch
	@mkdir -p $(@D)
	$(COMPILE) -include $(ENGINE_PRECOMPILED) -MMD -MP -c $< -o $@

$(ENGINE): $(ENGINE_OBJS) $(BUILD)/remote/rows/batch.o
	$(CXX) $(OPTIMIZE) $^ -o $@ -pthread $(ENGINE_RUNTIME) -lcurl -lz $(VIRTUAL_FILE_CALLS:%=-Wl,--export-dynamic-symbol=%)

$(DUCKDB): tools/fetch-duckdb
	tools/fetch-duckdb $@ || echo "Braid is built without DuckDB, which files and columnar caches need. Install npm, and run make again." >&2

ifdef MODULE_big
all: $(ENGINE) $(DUCKDB)
install: install-engine
endif
install-engine: $(ENGINE) $(DUCKDB) installdirs
	install -C $(ENGINE) '$(DESTDIR)$(pkglibdir)'
	[ ! -e $(DUCKDB) ] || install -C -m 644 $(DUCKDB) '$(DESTDIR)$(pkglibdir)'
uninstall: uninstall-engine
uninstall-engine:
	rm -f $(addprefix '$(DESTDIR)$(pkglibdir)'/,$(notdir $(ENGINE) $(DUCKDB)))

-include $(OBJS:.o=.d) $(ENGINE_OBJS:.o=.d)

# Relinks when the library was last linked from another set of objects.
$(shlib): build/linked
build/linked: FORCE
	@mkdir -p build
	@echo '$(OBJS)' | cmp -s - $@ || echo '$(OBJS)' > $@

$(DATA_built): $(sort $(wildcard src/sql/*.sql))
	cat $^ > $@

# Only what changed since it last passed is checked again.
tidy: $(OBJS:.o=.tidy) $(ENGINE_OBJS:.o=.tidy)
$(OBJS:.o=.tidy): $(PRECOMPILED).pch
$(ENGINE_OBJS:.o=.tidy): $(ENGINE_PRECOMPILED).pch
$(BUILD)/%.tidy: src/%.cpp .clang-tidy
	@mkdir -p $(@D)
	$(CLANG_TIDY) --quiet $< -- $(BRAID_CXXFLAGS) -fno-caret-diagnostics -include-pch $(filter %.pch,$^) \
		-Xclang -dependency-file -Xclang $@.d -Wp,-MT,$@ -Wp,-MP
	@touch $@

$(PRECOMPILED).pch $(ENGINE_PRECOMPILED).pch: $(BUILD)/%.pch: src/%
	@mkdir -p $(@D)
	$(CLANG_CXX) $(BRAID_CXXFLAGS) -fpch-instantiate-templates -x c++-header $< -o $@

-include $(OBJS:.o=.tidy.d) $(ENGINE_OBJS:.o=.tidy.d)

include tools/project.mk

.PHONY: FORCE tidy install-engine uninstall-engine
