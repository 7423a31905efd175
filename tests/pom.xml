<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-tests</artifactId>
  <description>Jobs of real processes, and the module rules</description>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-transport-shm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-transport-ucx</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-bench</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-perf</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
