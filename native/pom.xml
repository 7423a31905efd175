<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-native</artifactId>
  <name>jmpi-native</name>
  <description>Bindings to the C library, UCX and hwloc</description>

  <properties>
    <!-- RawMemory names an internal class of the JDK, which javac refuses together with a release. -->
    <java.release/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-exports=java.base/jdk.internal.misc=jmpi.ffi</arg>
            <arg>-Xlint:-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <additionalOptions>--add-exports=java.base/jdk.internal.misc=jmpi.ffi</additionalOptions>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
