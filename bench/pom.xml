<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-bench</artifactId>
  <name>jmpi-bench</name>
  <description>jmpi-imb, the IMB-equivalent benchmarks</description>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-compat</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-grid</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-transport-shm</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
