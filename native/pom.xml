<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-native</artifactId>
  <description>Bindings to the C library, UCX and hwloc</description>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
