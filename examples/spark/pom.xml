<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>jmpi-example-spark</artifactId>
  <name>jmpi-example-spark</name>
  <description>Trains a model in a Spark barrier stage</description>

  <properties>
    <checker.scope>-XepOpt:NullAway:AnnotatedPackages=com.example</checker.scope>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.2.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
