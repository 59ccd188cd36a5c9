# Build from the top of the checkout: docker build -f docker/Dockerfile -t querent .
ARG BASE=debian:bookworm-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM $MICROMAMBA AS micromamba

FROM $BASE AS build
WORKDIR /source
# The tools come first, in layers that a change to the source leaves cached.
# Debian's GCC and CMake are too old, so they are conda-forge's. The libraries are Debian's: without its
# specs file, and with / as its sysroot, this GCC links to those alone.
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY --from=micromamba /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN micromamba create --quiet --yes -c conda-forge -p /opt/gcc gxx=16 \
    && micromamba create --quiet --yes -c conda-forge -p /opt/cmake cmake=4.4 \
    && micromamba clean --quiet --all --yes \
    && rm /opt/gcc/lib/gcc/*/*/specs \
    && ln -s /opt/cmake/bin/cmake /opt/cmake/bin/cpack /usr/local/bin/
ENV CC="/opt/gcc/bin/gcc --sysroot=/"
COPY dev ./
RUN bash -c 'source ./dev && install_packages "${BUILD_PACKAGES[@]}" "${PACKAGING_PACKAGES[@]}"'
COPY . .
RUN ./dev package

FROM $BASE
COPY --from=build /source/build/packages/querent_*.deb /tmp/
RUN apt-get update -qq \
    && apt-get install -qq --yes --no-install-recommends /tmp/querent_*.deb \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /tmp/querent_*.deb \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data querent \
    && install -d -m 700 -o querent -g querent /data /samples
COPY docker/serve.sh /usr/local/bin/querent-lab
COPY docker/samples.sh /usr/local/bin/querent-samples
COPY docker/health.sh /usr/local/bin/querent-health
USER 10001:10001
WORKDIR /data
EXPOSE 8950 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s CMD ["querent-health"]
CMD ["querent-lab"]
