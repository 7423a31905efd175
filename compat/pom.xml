<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-compat</artifactId>
  <name>jmpi-compat</name>
  <description>Package mpi: the Java APIs of Open MPI and of MPJ Express</description>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Only to compile against. With "import mpi.*", Open MPI's classes would make an MPJ program's
               java.io.File, or its own Message, ambiguous. -->
          <execution>
            <id>mpj</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>mpj</classifier>
              <excludes>
                <exclude>module-info.class</exclude>
                <exclude>mpi/Count.class</exclude>
                <exclude>mpi/File*.class</exclude>
                <exclude>mpi/*Complex.class</exclude>
                <exclude>mpi/Info.class</exclude>
                <exclude>mpi/Message.class</exclude>
                <exclude>mpi/Version.class</exclude>
                <exclude>mpi/Win.class</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
