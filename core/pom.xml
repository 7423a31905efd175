<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-core</artifactId>
  <description>The public API, matching, protocols and collectives</description>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-native</artifactId>
    </dependency>
  </dependencies>
</project>
