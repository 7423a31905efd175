# Three ranks in containers of their own: JMPI_TOKEN="$(openssl rand -hex 16)" docker compose up
x-job: &job
  JMPI_RENDEZVOUS: rank0:29500
  JMPI_SIZE: "3"
  JMPI_TOKEN: ${JMPI_TOKEN:?set it to a secret}

services:
  rank0:
    image: jmpi-pi
    environment:
      <<: *job
      JMPI_RANK: "0"
  rank1:
    image: jmpi-pi
    environment:
      <<: *job
      JMPI_RANK: "1"
  rank2:
    image: jmpi-pi
    environment:
      <<: *job
      JMPI_RANK: "2"
