# Build it in the folder of an unpacked release: docker build -t jmpi-pi -f examples/containers/Dockerfile .
FROM eclipse-temurin:25-jdk-noble
COPY lib/jmpi-core.jar lib/jmpi-native.jar lib/jmpi-transport-shm.jar lib/jmpi-transport-tcp.jar /app/lib/
COPY examples/Pi.java /app/
WORKDIR /app
RUN javac -cp 'lib/*' Pi.java
CMD ["java", "--enable-native-access=ALL-UNNAMED", "-cp", ".:lib/*", "Pi"]
